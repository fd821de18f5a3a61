"""How two classes are told apart as the threshold on a score falls."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from model.core.arrays import Floats, Ids
from model.core.text.phrases import shortened
from model.core.translation import _
from model.fitting.rows import Rows
from model.views.sheet import Heading, Sheet


@dataclass(frozen=True)
class Roc:
    """For each distinct score, from the highest down: the cases and the others that reach it."""

    scores: Floats
    found: Floats
    false: Floats

    @classmethod
    def of(cls, scores: Floats, shares: Floats, trials: Floats | None = None) -> "Roc":
        """`shares` are those of each row's trials that are cases: 0 or 1, where there is one."""
        order = np.argsort(-scores)
        ends = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
        sizes = np.ones(len(order)) if trials is None else trials[order]
        found = np.cumsum(shares[order] * sizes)[ends].round()
        return cls(scores[order][ends], found, np.cumsum(sizes)[ends] - found)

    @property
    def has_both(self) -> bool:
        return bool(self.found[-1] and self.false[-1])

    @cached_property
    def curves(self) -> tuple[Floats, Floats, Floats]:
        """The false-positive rate, recall and precision."""
        precision = self.found / (self.found + self.false)
        return (
            np.append(0, self.false / self.false[-1]),
            np.append(0, self.found / self.found[-1]),
            np.append(precision[0], precision),
        )

    @cached_property
    def areas(self) -> dict[str, float]:
        false, recall, precision = self.curves
        return {
            "roc_area": float(np.trapezoid(recall, false)),
            "average_precision": float(np.diff(recall) @ precision[1:]),
        }

    def place_of(self, threshold: float) -> int:
        """On the curves, when a score above it makes a case."""
        return int(np.searchsorted(-self.scores, -threshold))

    def threshold_at(self, place: int) -> float:
        """The roundest chance that gives this place."""
        high = float(self.scores[place - 1]) if place else 1.0
        low = float(self.scores[place]) if place < len(self.scores) else 0.0
        tried = (round((low + high) / 2, digits) for digits in range(1, 16))
        return next((each for each in tried if low < each < high), low)

    def confusion(self, threshold: float) -> Floats:
        """Rows are the true classes, and columns the predicted ones."""
        place = self.place_of(threshold)
        false, found = (self.false[place - 1], self.found[place - 1]) if place else (0.0, 0.0)
        return np.array([[self.false[-1] - false, false], [self.found[-1] - found, found]])


WHERE = {
    "train": _(
        "On the fitted rows, it finds {found} of “{case}”, and mistakes {false} of “{other}”."
    ),
    "test": _("On the test rows, it finds {found} of “{case}”, and mistakes {false} of “{other}”."),
    "cross_validation": _(
        "Cross-validated, it finds {found} of “{case}”, and mistakes {false} of “{other}”."
    ),
}


class Judged(NamedTuple):
    """Rows of two classes, with the chance that each was given of the second."""

    sample: str  # a key of WHERE
    rows: Rows
    chances: Floats
    roc: Roc

    def confusion(self, threshold: float) -> Sheet:
        names, counts = self.rows.classes, self.roc.confusion(threshold).tolist()
        columns = tuple(Heading(_("given {name}").format(name=shortened(n, 12))) for n in names)
        rows = (
            (Heading(name), tuple(f"{n:,.0f}" for n in own))
            for name, own in zip(names, counts, strict=True)
        )
        return Sheet(_("True class"), columns, tuple(rows))

    def in_words(self, threshold: float) -> str:
        false, found = (f"{each[self.roc.place_of(threshold)]:.0%}" for each in self.roc.curves[:2])
        other, case = (shortened(name, 20) for name in self.rows.classes)
        return WHERE[self.sample].format(found=found, false=false, case=case, other=other)

    def ids_in(self, threshold: float, true: int, given: int) -> Ids:
        return self.rows.ids[(self.rows.y == true) & ((self.chances > threshold) == given)]
