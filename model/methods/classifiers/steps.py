"""A classifier that can be watched as it learns."""

from dataclasses import replace

import numpy as np

from model.core.notices import Notice
from model.core.text.numbers import rounded
from model.core.translation import _, ngettext
from model.methods.classifiers.estimators import scorer_of
from model.methods.classifiers.result import Classification
from model.results.result import Stepping
from model.views.steps import Step, Steps

PLAYED_ROWS = 200


class Learning(Classification, Stepping):
    def trace(self) -> Steps:
        """The classifier learning from one row at a time."""
        assert self.training
        model = self.model
        ids = self.training.ids
        classes = np.arange(len(self.classes))
        rng = np.random.default_rng(self.spec.seed)
        learner = self.spec.options.unfitted(self.spec.seed, model.reads_text)
        learner.set_params(average=False)
        order = np.concatenate([rng.permutation(len(ids))[:PLAYED_ROWS] for _pass in range(3)])[
            :PLAYED_ROWS
        ]
        blank = replace(
            model.scorer, weights=model.scorer.weights * 0, biases=model.scorer.biases * 0
        )
        scorers = [blank]
        words = [_("It starts with no boundary at all, and looks at one row at a time.")]
        for place in order.tolist():
            row, label = self.learnt.matrix[place : place + 1], self.labels[place]
            scores = scorers[-1].scores(row)[0]
            signs = np.where(classes == label, 1, -1)
            margin = float((scores * signs).sum() if len(classes) == 2 else (scores * signs).min())
            scorers.append(
                scorer_of(learner.partial_fit(row, [label], classes), len(classes), self.spec)
            )
            words.append(self._why(int(ids[place]), margin))

        def at(step: int) -> Step:
            return Step(
                step,
                self.view_of(replace(model, scorer=scorers[step])),
                words[step],
                ids[order[max(step - 1, 0) : step]],
            )

        text = ngettext(
            "That was {n:,} row, one at a time. The fit itself goes on for more "
            "passes; Reset shows it.",
            "That was {n:,} rows, one at a time. The fit itself goes on for more "
            "passes; Reset shows it.",
            len(order),
        ).format(n=len(order))
        return Steps(len(order), at, Notice("info", "played", text), seconds_a_step=0.25)

    def _why(self, row: int, margin: float) -> str:
        if margin >= 1:
            where = _(
                "Row {row} is on its own side with room to spare (margin {size}, at least 1)."
            )
        elif margin >= 0:
            where = _("Row {row} is inside the margin (margin {size}, under 1).")
        else:
            where = _("Row {row} is on the wrong side (margin {size}, under 1).")
        then = self.spec.options.staying if margin >= 1 else self.spec.options.moving
        return f"{where.format(row=f'{row + 1:,}', size=rounded(margin, 2))} {then}"
