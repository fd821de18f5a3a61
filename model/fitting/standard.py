"""Numeric columns, standardised so that none counts for more through its unit."""

from dataclasses import dataclass

import numpy as np

from model.core import limits
from model.core.arrays import Floats
from model.core.notices import Notice, Refusal
from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.fitting.rows import Columns, Rows
from model.fitting.spec import Spec


@dataclass(frozen=True)
class Standard:
    names: tuple[str, ...]
    means: Floats
    spreads: Floats

    @classmethod
    def learn(cls, spec: Spec, rows: Rows, least: int) -> "tuple[Standard, tuple[Notice, ...]]":
        """A constant column is left out, with a notice."""
        if words := [name for name in spec.predictors if rows.kinds[name] == "text"]:
            raise Refusal(
                _("“{value}” holds text, where numbers are needed.").format(value=words[0])
            )
        if len(spec.predictors) > limits.TERMS:
            raise Refusal(
                _("There are more than {terms:,} columns, which is the limit.").format(
                    terms=limits.TERMS
                )
            )
        values = {name: np.asarray(rows.columns[name]) for name in spec.predictors}
        names = tuple(name for name, column in values.items() if column.min() < column.max())
        if len(names) < least:
            raise Refusal(
                ngettext(
                    "This needs at least {n} column whose values vary.",
                    "This needs at least {n} columns whose values vary.",
                    least,
                ).format(n=least)
            )
        constant = [f"“{name}”" for name in values if name not in names]
        notices = (
            (
                Notice(
                    "warning",
                    "constant",
                    ngettext(
                        "{names} never varies, and is left out.",
                        "{names} never vary, and are left out.",
                        len(constant),
                    ).format(names=listing(constant)),
                ),
            )
            if constant
            else ()
        )
        means = np.array([values[name].mean() for name in names])
        return cls(names, means, np.array([values[name].std() for name in names])), notices

    def matrix(self, columns: Columns) -> Floats:
        values = np.array([columns[name] for name in self.names], float).T
        values -= self.means
        values /= self.spreads
        return values

    def is_whole(self, numeric: list[str]) -> bool:
        shaped = self.means.shape == self.spreads.shape == (len(self.names),)
        return bool(
            self.names and shaped and self.spreads.all() and set(self.names) <= set(numeric)
        )
