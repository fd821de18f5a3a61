"""A classifier, evaluated on its rows."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.tree import Name
from model.core.notices import Notice, Refusal
from model.core.text.numbers import rounded
from model.core.text.phrases import count, listing, shortened
from model.data.categories import Categories
from model.document.choosing import names_rows
from model.fitting.method import Offer
from model.fitting.rows import Rows
from model.methods import METHODS
from model.methods.classifiers import estimators as classifiers
from model.methods.classifiers import judging
from model.methods.classifiers.features import Source, Vocabulary
from model.methods.classifiers.judging import HEADINGS, Verdicts
from model.methods.classifiers.model import Classifier
from model.results.analysis import Analysis
from model.views.plane import plane, strip
from model.views.sheet import Entry, Heading, Sheet
from model.views.steps import Step, Steps
from model.views.view import View

MOST_CLASSES = 100
TOP_TERMS = 15
PLAYED_ROWS = 200


class Classification(Analysis):
    model: Classifier | None
    classes: tuple[str, ...] = ()

    def _response(self) -> Floats:
        response = self.spec.response
        if not isinstance(response, Name):
            raise Refusal("Choose the column that holds the classes.")
        found = Categories.of(self.document.table.values(response.name))
        codes = found.codes[self.document.in_play()]
        counts = np.bincount(codes[codes >= 0], minlength=len(found.levels))
        used = np.flatnonzero(counts)
        if len(used) > MOST_CLASSES or len(used) > max(10, counts.sum() / 2):
            what = "an ID" if self.document.table[response.name].kind == "text" else "a measurement"
            raise Refusal(
                f"“{response.name}” has {len(used):,} different values in"
                f" {count(int(counts.sum()), 'row')}: it looks like {what}, not a class."
            )
        self.classes = tuple(found.levels[code] for code in used)
        return np.searchsorted(used, found.codes).clip(max=max(len(used) - 1, 0)).astype(float)

    def _fit(self, rows: Rows, previous: Any) -> None:
        self.labels: Array = rows.y.astype(np.int64)
        if len(np.unique(self.labels)) < 2:
            raise Refusal(
                f"Every row is of the class “{self.classes[self.labels[0]]}”, and a classifier"
                " needs two or more."
            )
        self.source = Source(self.spec, rows)
        features, self._matrix = self.source.learn(np.ones(len(rows), bool))
        scorer = self.method.fit(self.spec, self._matrix, self.labels, len(self.classes))
        inputs = rows.inputs(self.spec)
        if self.source.text:  # the model must not carry the documents themselves
            inputs[self.source.text] = replace(inputs[self.source.text], typical="", levels=())
        self.model = Classifier(self.spec, inputs, len(rows), self.classes, features, scorer)

    @cached_property
    def offers(self) -> frozenset[Offer]:
        reads_text = self.model and isinstance(self.model.features, Vocabulary)
        return super().offers | {"text"} if reads_text else super().offers

    @cached_property
    def own(self) -> Verdicts:
        """On the rows that it was fitted to."""
        assert self.model
        return Verdicts(self.labels, self.model.scorer.scores(self._matrix))

    @cached_property
    def validated(self) -> Verdicts:
        method = self.spec.method
        if "compared" in vars(self):
            return self.compared[method]
        return judging.cross_validate(self.source, self.labels, len(self.classes), [method])[method]

    @cached_property
    def compared(self) -> dict[str, Verdicts]:
        return judging.cross_validate(
            self.source, self.labels, len(self.classes), list(classifiers.ESTIMATORS)
        )

    def best(self) -> "Classification":
        """The classifier with the highest cross-validated macro F1, fitted to every row."""
        method = max(self.compared, key=lambda name: self.compared[name].metrics["macro_f1"])
        assert self.model
        best = self.looking(self.look)
        best.document = self.document.with_spec(method=method)
        best.spec, best.method = best.document.spec, METHODS[method]
        scorer = classifiers.fit(best.spec, self._matrix, self.labels, len(self.classes))
        best.model = replace(self.model, spec=best.spec, scorer=scorer)
        return best

    @cached_property
    def comparison(self) -> Sheet:
        rows: list[tuple[Heading, tuple[Entry, ...]]] = [
            (
                Heading(METHODS[name].label + " (not converged)" * (not verdicts.converged)),
                (*verdicts.metrics.values(), verdicts.seconds),
            )
            for name, verdicts in self.compared.items()
        ]
        largest = self.classes[np.bincount(self.labels).argmax()]
        rows.append(
            (
                Heading(f"Always “{shortened(largest, 20)}”"),
                (*judging.guessing(self.labels, len(self.classes)).metrics.values(), ""),
            )
        )
        folds = min(self.spec.folds or judging.FOLDS, len(self.labels))
        return Sheet(
            f"{folds}-fold cross-validation",
            (*HEADINGS.values(), Heading("Seconds")),
            tuple(rows),
            decimals=3,
        )

    @cached_property
    def confusion(self) -> Sheet:
        names = [Heading(shortened(name, 14), name) for name in self.classes]
        rows = tuple(
            (name, tuple[Entry, ...](map(float, line)))
            for name, line in zip(names, self.validated.confusion, strict=True)
        )
        return Sheet("True ↓  predicted →", tuple(names), rows)

    @cached_property
    def top_terms(self) -> Sheet | None:
        model = self.model
        if not model or not isinstance(model.features, Vocabulary):
            return None
        terms = model.features.terms
        best = np.argsort(-model.leanings(), axis=1, kind="stable")[:, :TOP_TERMS]
        rows = tuple(
            (Heading(shortened(name, 20)), ("  ·  ".join(terms[place] for place in line),))
            for name, line in zip(model.classes, best, strict=True)
        )
        return Sheet("Class", (Heading("The terms that speak most for it"),), rows, prose=True)

    @cached_property
    def view(self) -> View:
        return self._view_of(self.model)

    def _view_of(self, model: Classifier | None) -> View:
        classes, rows = model.classes if model else self.classes, self.rows
        groups = None if rows is None else rows.y.astype(np.int64)
        response = self.spec.columns[0] if self.spec.response else None
        if flat := plane(self, groups, classes, response):
            across, up = flat.x_axis.column, flat.y_axis.column

            def regions(x: Floats, y: Floats) -> Floats:
                assert model
                return model.scores(
                    model.held(len(x), {self.spec.predictors[0]: x, self.spec.predictors[1]: y}),
                    len(x),
                )

            return replace(
                flat,
                regions=regions if model else None,
                margins=bool(model and not model.scorer.chances),
                pen=response if across and up else None,
            )
        if rows is None or groups is None:
            return strip(self, None, None, classes, "")
        margins = np.zeros(len(rows))
        if model:
            scores = (
                model.scorer.scores(self._matrix)
                if rows is self.training
                else model.scores(rows.columns, len(rows))
            )
            own = np.take_along_axis(scores, groups[:, None], 1)[:, 0]
            np.put_along_axis(scores, groups[:, None], -np.inf, 1)
            margins = (
                np.arcsinh(own - scores.max(axis=1))
                if model.scorer.chances
                else own - scores.max(axis=1)
            )
        return strip(
            self,
            margins,
            groups,
            classes,
            "← taken for another class   ·   sure of its own class →",
        )

    @cached_property
    def equation(self) -> str:
        if not self.model:
            return ""
        by = (
            f"the text of {self.spec.predictors[0]}"
            if "text" in self.offers
            else listing(self.spec.predictors, 3)
        )
        return f"{self.method.label}: {self.spec.columns[0]} from {by}"

    @cached_property
    def remark(self) -> str:
        return (
            f"{self.own.metrics['accuracy']:.1%} (training)" if self.model and self.training else ""
        )

    @cached_property
    def sentence(self) -> str:
        if not self.model or not self.training:
            return ""
        right = int(self.own.confusion.trace())
        return (
            f"It gets {right:,} of its {count(len(self.labels), 'training row')} right."
            " Cross-validation shows how it would do on new ones."
        )

    @cached_property
    def brief(self) -> list[Sheet]:
        if not self.model or not self.training:
            return []
        sizes, found = self.own.confusion.sum(axis=1), self.own.confusion.diagonal()
        classes = tuple(
            (Heading(name), (float(size), float(right)))
            for name, size, right in zip(self.classes, sizes, found, strict=True)
        )
        scores = tuple((HEADINGS[key], (value,)) for key, value in self.own.metrics.items())
        return [
            Sheet("Class", (Heading("Rows"), Heading("Found")), classes[:12]),
            Sheet("On its own rows", (), scores, decimals=3),
        ]

    @cached_property
    def sheets(self) -> list[Sheet]:
        judged = [self.comparison, self.confusion] if self.model and self.training else []
        return [*judged, *filter(None, [self.top_terms]), *self.brief]

    def findings(self) -> list[Notice]:
        if not self.training or not self.model:
            return []
        notices, folds = [], self.spec.folds or judging.FOLDS
        if not self.model.scorer.converged:
            text = (
                f"{self.method.label} was stopped before it converged, so its boundary is not the"
                " best one. A stronger penalty helps it settle."
            )
            notices.append(Notice("warning", "not-converged", text))
        sizes = np.bincount(self.labels, minlength=len(self.classes))
        if rare := [
            f"“{name}”" for name, size in zip(self.classes, sizes, strict=True) if size < folds
        ]:
            text = (
                f"{listing(rare)} {'has' if len(rare) == 1 else 'have'} fewer rows than the"
                f" {folds} folds, so cross-validated scores are rough."
            )
            notices.append(
                Notice("warning" if self.document.receipt else "info", "rare-class", text)
            )
        if constant := [
            name for name in self.spec.predictors if self.model.inputs[name].is_constant
        ]:
            notices.append(
                Notice(
                    "warning",
                    "constant",
                    f"{listing(constant)} never varies, and so tells the classes nothing.",
                )
            )
        table = self.document.table
        if ids := [name for name in self.spec.predictors if names_rows(table, name)]:
            text = (
                f"{listing(ids)} looks like a row number or an ID. If the rows are sorted by class,"
                " it gives the answer away."
            )
            notices.append(Notice("warning" if self.document.receipt else "info", "id", text))
        if len(self.spec.predictors) > 2 and self.view.regions:
            notices.append(
                Notice(
                    "info",
                    "held",
                    "The regions are drawn with the other predictors at their typical values.",
                )
            )
        return notices

    def per_row(self) -> dict[str, Array]:
        assert self.rows and self.model
        found = self.model.apply(self.rows.columns, len(self.rows))
        return {"predicted": found.pop("value"), **found}

    def as_json(self) -> dict[str, Any]:
        methods = [
            {
                "name": name.removesuffix("-classifier"),
                **v.metrics,
                "seconds": v.seconds,
                "converged": v.converged,
            }
            for name, v in self.compared.items()
        ]
        baseline = judging.guessing(self.labels, len(self.classes)).metrics
        return {
            "classes": list(self.classes),
            "methods": methods,
            "largest_class": baseline,
            "confusion": self.validated.confusion.tolist(),
            **self.validated.areas,
        }

    def trace(self) -> Steps:
        """The classifier learning from one row at a time."""
        assert self.model and self.training
        model = self.model
        ids = self.training.ids
        classes = np.arange(len(self.classes))
        rng = np.random.default_rng(self.spec.seed)
        learner = classifiers.estimator(self.spec, "text" in self.offers)
        learner.set_params(average=False)
        order = np.concatenate([rng.permutation(len(ids))[:PLAYED_ROWS] for _ in range(3)])[
            :PLAYED_ROWS
        ]
        blank = replace(
            model.scorer, weights=model.scorer.weights * 0, biases=model.scorer.biases * 0
        )
        scorers = [blank]
        words = ["It starts with no boundary at all, and looks at one row at a time."]
        for place in order.tolist():
            row, label = self._matrix[place : place + 1], self.labels[place]
            scores = scorers[-1].scores(row)[0]
            signs = np.where(classes == label, 1, -1)
            margin = float((scores * signs).sum() if len(classes) == 2 else (scores * signs).min())
            scorers.append(
                classifiers.scorer_of(
                    learner.partial_fit(row, [label], classes), len(classes), self.spec
                )
            )
            words.append(self._why(int(ids[place]), margin))

        def at(step: int) -> Step:
            return Step(
                step,
                self._view_of(replace(model, scorer=scorers[step])),
                words[step],
                ids[order[max(step - 1, 0) : step]],
            )

        text = (
            f"That was {count(len(order), 'row')}, one at a time. The fit itself goes on for more"
            " passes; Reset shows it."
        )
        return Steps(len(order), at, Notice("info", "played", text), seconds_a_step=0.25)

    def _why(self, row: int, margin: float) -> str:
        name, size = f"Row {row + 1:,}", rounded(margin, 2)
        if margin >= 1:
            shrinking = (
                ", but for the penalty's slight shrinking" if self.spec.method == "sgd" else ""
            )
            return (
                f"{name} is on its own side with room to spare (margin {size}, at least 1), so the"
                f" boundary stays put{shrinking}."
            )
        where = "on the wrong side" if margin < 0 else "inside the margin"
        how = (
            "a step"
            if self.spec.method == "sgd"
            else "just far enough to clear it, or as far as C allows,"
        )
        return (
            f"{name} is {where} (margin {size}, under 1), so the boundary moves {how} to put it"
            " right."
        )
