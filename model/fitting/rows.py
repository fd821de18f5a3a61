"""The rows that a method sees: the columns that a spec reads, without the unusable rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from model.core.arrays import Floats, Ids, Mask, all_ids
from model.core.expressions.tree import Expression, Name, evaluate, label, names_in
from model.core.notices import Notice, Refusal
from model.core.text.kinds import Kind
from model.core.translation import _, ngettext
from model.data.categories import Categories
from model.data.table import Table
from model.fitting.spec import Spec

# Beyond these, squares and their sums leave the range of floating-point numbers.
LARGEST, SMALLEST = 1e140, 1e-140


Columns = Mapping[str, Floats | Categories]


@dataclass(frozen=True)
class Input:
    """What a model remembers of a column: enough to draw itself, and to notice an unseen level."""

    kind: Kind
    typical: float | str  # the mean, or the commonest level
    low: float = 0.0
    high: float = 0.0
    levels: tuple[str, ...] = ()

    @property
    def is_constant(self) -> bool:
        return len(self.levels) == 1 if self.kind == "text" else self.low == self.high


@dataclass(frozen=True)
class Rows:
    ids: Ids
    columns: Columns
    kinds: Mapping[str, Kind]
    y: Floats
    weights: Floats | None = None
    _extents: dict[Expression, tuple[float, float]] = field(default_factory=dict)
    classes: tuple[str, ...] = ()  # what y counts through, if it is a class

    def extent(self, expression: Expression) -> tuple[float, float]:
        if expression not in self._extents:
            self._extents[expression] = _extent(evaluate(expression, self.columns, len(self)))
        return self._extents[expression]

    def inputs(self, spec: Spec) -> dict[str, Input]:
        coded = spec.coded
        return {name: self._input(name, Name(name) in coded) for name in spec.columns}

    def _input(self, name: str, coded: bool) -> Input:
        values, kind = self.columns[name], self.kinds[name]
        if isinstance(values, Categories) or coded:
            found = values if isinstance(values, Categories) else Categories.of(values)
            counts = np.bincount(found.codes)
            levels = tuple(found.levels[code] for code in np.flatnonzero(counts))
            commonest = found.levels[counts.argmax()]
            if kind == "text":
                return Input(kind, commonest, levels=levels)
            return Input(kind, float(commonest), *self.extent(Name(name)), levels)
        low, high = self.extent(Name(name))
        return Input(
            kind, min(max(float(np.einsum("i->", values)) / len(values), low), high), low, high
        )

    def __len__(self) -> int:
        return len(self.ids)

    def where(self, keep: Mask) -> "Rows":
        return self if keep.all() else self.take(keep)

    def sample(self, most: int) -> "Rows":
        """The same rows each time, from all over the table."""
        if len(self) <= most:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(len(self), most, replace=False)))

    def take(self, keep: Mask | Ids) -> "Rows":
        columns = {name: values[keep] for name, values in self.columns.items()}
        weights = None if self.weights is None else self.weights[keep]
        return Rows(
            self.ids[keep], columns, self.kinds, self.y[keep], weights, classes=self.classes
        )


def read_columns(table: Table, names: list[str]) -> dict[str, Floats | Categories]:
    return {
        name: Categories.of(table.values(name))
        if table[name].kind == "text"
        else table.values(name)
        for name in names
    }


def gather(
    table: Table, spec: Spec, wanted: Mask, y: Floats | None = None
) -> tuple[Rows, list[Notice]]:
    """Those of the `wanted` rows that have every value that `spec` needs, and why others don't.

    `y` stands for a response that is not a number.
    """
    expressions = [*(f.expression for f in spec.factors), spec.weights]
    if y is None:
        if spec.response is None:
            raise Refusal(_("Choose a numeric column as the response."))
        require_numbers(table, spec.response)
        expressions.insert(0, spec.response)
    computed = dict.fromkeys(e for e in expressions if e and not isinstance(e, Name))
    columns = read_columns(table, spec.columns)
    usable = wanted.copy()
    extents: dict[Expression, tuple[float, float]] = {}
    notices = []

    def leave_out(bad: Mask, code: str, name: str, surprising: bool = True) -> None:
        ids = np.flatnonzero(bad & usable)
        if len(ids):
            usable[ids] = False
            text = _left_out(code, len(ids), spec.weights_are_deviations).format(
                n=len(ids), name=name
            )
            surprising = surprising or len(ids) > max(wanted.sum() / 2, 20)
            notices.append(Notice("warning" if surprising else "info", code, text, ids))

    for name, values in columns.items():
        if isinstance(values, Categories):
            leave_out(values.codes < 0, "missing", name, surprising=False)
        elif not _is_plain(extents.setdefault(Name(name), _extent(values))):
            leave_out(np.isnan(values), "missing", name, surprising=False)
            leave_out(np.isinf(values), "infinite", name)
            _check_size(name, values[usable])
    for expression in computed:
        require_numbers(table, expression)
        values = evaluate(expression, columns, table.size)
        leave_out(~np.isfinite(values), "domain", label(expression))
        _check_size(label(expression), values[usable])

    weights = None
    if spec.weights is not None:
        require_numbers(table, spec.weights)
        weights = evaluate(spec.weights, columns, table.size)
        if len(negative := np.flatnonzero((weights < 0) & usable)):
            text = (
                _("A standard deviation can't be negative, but {name} is in row {row:,}.")
                if spec.weights_are_deviations
                else _("A weight can't be negative, but {name} is in row {row:,}.")
            )
            raise Refusal(text.format(name=label(spec.weights), row=negative[0] + 1))
        leave_out(weights == 0, "zero-weight", "", surprising=spec.weights_are_deviations)
        if spec.weights_are_deviations:
            weights = np.where(usable, weights, 1.0) ** -2.0

    kinds = {name: table[name].kind for name in columns}
    if y is None:
        assert spec.response
        y = evaluate(spec.response, columns, table.size)
    return Rows(all_ids(table.size), columns, kinds, y, weights, extents).where(usable), notices


def _left_out(code: str, n: int, deviations: bool) -> str:
    return {
        "missing": ngettext(
            "{n:,} row has no {name} and is left out.",
            "{n:,} rows have no {name} and are left out.",
            n,
        ),
        "infinite": ngettext(
            "{n:,} row has an infinite {name} and is left out.",
            "{n:,} rows have an infinite {name} and are left out.",
            n,
        ),
        "domain": ngettext(
            "{n:,} row has no value for {name} and is left out.",
            "{n:,} rows have no value for {name} and are left out.",
            n,
        ),
        "zero-weight": ngettext(
            "{n:,} row has a weight of zero and is left out.",
            "{n:,} rows have a weight of zero and are left out.",
            n,
        ),
        "zero-deviation": ngettext(
            "{n:,} row has a standard deviation of zero and is left out.",
            "{n:,} rows have a standard deviation of zero and are left out.",
            n,
        ),
    }["zero-deviation" if deviations and code == "zero-weight" else code]


def require_numbers(table: Table, expression: Expression) -> None:
    for name in names_in(expression):
        if table[name].kind == "text":
            raise Refusal(_("“{name}” holds text, where numbers are needed.").format(name=name))


def _extent(values: Floats) -> tuple[float, float]:
    return float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))


def _is_plain(extent: tuple[float, float]) -> bool:
    """Clears the usual column, which is finite and of an ordinary size, without another pass."""
    return SMALLEST < max(-extent[0], extent[1]) < LARGEST


def _check_size(name: str, values: Floats) -> None:
    size = np.abs(values).max(initial=0)
    if size > LARGEST or 0 < size < SMALLEST:
        text = (
            _("The values of “{name}” are too large to square; change their unit.")
            if size > 1
            else _("The values of “{name}” are too small to square; change their unit.")
        )
        raise Refusal(text.format(name=name))
