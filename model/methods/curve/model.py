"""A fitted curve."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from model.core.arrays import Floats, Ids, spans
from model.core.expressions.tree import (
    Expression,
    Name,
    Number,
    evaluate,
    label,
    names_in,
    source,
    substituted,
)
from model.core.text.numbers import rounded
from model.core.translation import _
from model.fitting.encoder import Variable
from model.fitting.equation import UNSEEN, written
from model.fitting.forms import ClosedForm, Level, Sum
from model.fitting.model import ON_THE_WAY, ParametricModel, Uncertainty
from model.fitting.rows import Columns
from model.methods.curve.problem import PIECE, evaluated


@dataclass(frozen=True)
class CurveModel(ParametricModel):
    """With a category, each level has its own `coefficients`, but for those that are `shared`."""

    curve: Expression
    parameters: tuple[str, ...]
    fixed: Mapping[str, float]
    by: Variable | None = None
    shared: tuple[str, ...] = ()

    @property
    def groups(self) -> int:
        return len(self.by.levels or ()) if self.by else 1

    @cached_property
    def places(self) -> Ids:
        """For each group, where each of its parameters stands among the coefficients."""
        order: dict[tuple[int, str], int] = {}
        return np.array(
            [
                [
                    order.setdefault((0 if p in self.shared else group, p), len(order))
                    for p in self.parameters
                ]
                for group in range(self.groups)
            ],
            np.int64,
        )

    @property
    def constants(self) -> Mapping[str, float]:
        return self.fixed

    def is_whole(self) -> bool:
        width = len(np.unique(self.places))
        numeric = [name for name in self.spec.predictors if self.inputs[name].kind != "text"]
        return (
            self.spec.response is not None
            and self.coefficients.shape == self.plain_coefficients.shape == (width,)
            and (
                not isinstance(self.uncertainty, Uncertainty)
                or self.uncertainty.root.shape == (width, width)
            )
            and set(names_in(self.curve)) <= {*self.parameters, *self.fixed, *numeric}
            and (
                not self.by
                or (
                    self.groups > 0
                    and any(self.by.expression == Name(n) for n in self.spec.predictors)
                )
            )
        )

    def _given(
        self, columns: Columns, size: int, coefficients: Floats
    ) -> tuple[dict[str, Floats], Floats, Floats]:
        """The numbers that the expression reads, each row's parameters, and each row's group."""
        given = {name: values for name, values in columns.items() if isinstance(values, np.ndarray)}
        given |= {name: np.array(value) for name, value in self.fixed.items()}
        if not self.by:
            return given, coefficients, np.zeros(1, int)
        table = np.vstack([coefficients[self.places], np.full(len(self.parameters), np.nan)])
        groups = np.nan_to_num(self.by.read(columns, size), nan=self.groups).astype(int)
        return given, table[groups].T, groups

    def predict(self, columns: Columns, size: int) -> Floats:
        given, values, _groups = self._given(columns, size, self.coefficients)
        predictions = evaluate(
            self.curve, given | dict(zip(self.parameters, values, strict=True)), size
        )
        return np.where(np.isfinite(predictions), predictions, np.nan)

    def predict_many(self, columns: Columns, size: int, coefficients: Floats) -> Floats:
        """A row of predictions for each row of coefficients."""
        given, _values, groups = self._given(columns, size, self.coefficients)
        values = coefficients[:, self.places][:, groups.clip(max=self.groups - 1)]
        many = evaluate(
            self.curve,
            given | dict(zip(self.parameters, np.moveaxis(values, 2, 0), strict=True)),
            size,
        )
        return np.broadcast_to(many, (len(coefficients), size))

    def jacobian(self, columns: Columns, size: int) -> Floats:
        given, values, groups = self._given(columns, size, self.coefficients)
        own = evaluated(self.curve, list(self.parameters), values, given, size)[:-1].T
        if not self.by:
            return own
        whole = np.zeros((size, len(self.coefficients)))
        np.put_along_axis(whole, self.places[groups.clip(max=self.groups - 1)], own, axis=1)
        whole[groups == self.groups] = np.nan  # a level that training never saw
        return whole

    def squared_lengths(self, columns: Columns, size: int, root: Floats) -> Floats:
        lengths = np.empty(size)
        for span in spans(size, PIECE):
            piece = {name: values[span] for name, values in columns.items()}
            with np.errstate(all="ignore"):
                turned = root.T @ self.jacobian(piece, span.stop - span.start).T
                lengths[span] = np.einsum("ij,ij->j", turned, turned)
        return lengths

    def in_table_units(self, change: Floats) -> Floats:
        return change

    def moved(self, change: Floats) -> Self:
        values = self.coefficients + change
        estimates = tuple(
            (name, value)
            for (name, _old), value in zip(self.estimates, values.tolist(), strict=True)
        )
        return replace(self, coefficients=values, estimates=estimates, uncertainty=ON_THE_WAY)

    def equation(self, spread: float, in_full: bool = False) -> str:
        assert self.spec.response
        if self.by:
            right = _("{curve}, for each {category}").format(
                curve=_typeset(label(self.curve)), category=label(self.by.expression)
            )
            return f"{label(self.spec.response)} = {right}"
        texts = dict(zip(self.parameters, self._written(spread, in_full), strict=True))
        texts |= {name: rounded(value, 15) for name, value in self.fixed.items()}

        def spell(name: str) -> str:
            if name not in texts:
                return f"\0{name}\0"
            return f"({texts[name]})" if texts[name].startswith("−") else texts[name]

        # Columns' names are set apart, so that their own punctuation is left alone.
        parts = source(self.curve, spell).split("\0")
        right = "".join(part if place % 2 else _typeset(part) for place, part in enumerate(parts))
        return f"{label(self.spec.response)} = {right}"

    def expression(self) -> ClosedForm:
        """The curve with its numbers put in."""
        by = self.by
        levels = [Level(by, level) for level in by.levels or ()] if by else [None]
        cases: dict[Level | None, Sum] = {}
        for level, row in zip(levels, self.coefficients[self.places], strict=True):
            values = dict(zip(self.parameters, row.tolist(), strict=True)) | dict(self.fixed)
            numbers = {name: Number(value) for name, value in values.items()}
            cases[level] = ((substituted(self.curve, numbers),),)
        return ClosedForm(cases, (by,) if by else ())

    def _written(self, spread: float, in_full: bool) -> list[str]:
        inputs = {name: self.inputs[name] for name in self.spec.predictors}
        columns = {name: np.linspace(known.low, known.high, 50) for name, known in inputs.items()}
        with np.errstate(all="ignore"):
            pulls = np.nan_to_num(np.abs(self.jacobian(columns, 50)), posinf=0).max(axis=0)
            allowed = UNSEEN * spread / pulls / len(pulls) ** 0.5
        # However little a parameter seems to pull, the curve may not be straight in it.
        allowed = np.minimum(allowed, np.abs(self.coefficients) / 10).tolist()
        errors = self.standard_errors
        return [
            written(value, None if errors is None else float(errors[j]), allowed[j], in_full)
            for j, value in enumerate(self.coefficients.tolist())
        ]


def _typeset(text: str) -> str:
    text = (
        text.replace("*", " × ")
        .replace("-", "−")
        .replace("pi", "π" if "2 × pi" in text.replace("*", " × ") else "pi")
    )
    number = r"\(−([\d.]+(?:e−?\d+)?)\)(?!\^)"
    for before, after in ((r"\+ ", "− "), ("− ", "+ "), (r"^", "−"), (r"\(", "(−"), (r"\(−", "(")):
        text = re.sub(before + number, after + r"\1", text)
    return text
