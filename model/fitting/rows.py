"""The rows that a method sees: the columns that a spec reads, without the unusable rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from model.core.arrays import Floats, Ids, Mask, all_ids
from model.core.expressions.dates import DATE_PARTS
from model.core.expressions.tree import Expression, Name, calls_in, evaluate, label, names_in
from model.core.notices import Notice, Refusal
from model.core.text.kinds import Kind
from model.core.translation import _, ngettext
from model.data.categories import MISSING_LEVEL, Categories, in_order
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
    fill: float | str | None = None  # what stands in for a missing value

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
    gaps: Mapping[str, Mask] = field(default_factory=dict)  # the cells that were filled in
    fills: Mapping[str, float | str] = field(default_factory=dict)  # and with what

    def extent(self, expression: Expression) -> tuple[float, float]:
        if expression not in self._extents:
            self._extents[expression] = _extent(evaluate(expression, self.columns, len(self)))
        return self._extents[expression]

    def inputs(self, spec: Spec) -> dict[str, Input]:
        coded = spec.coded
        found = {name: self._input(name, Name(name) in coded) for name in spec.columns}
        # The names of subjects are no part of a model, which may be passed on.
        for name in set(found) - set(replace(spec, cluster=None).columns):
            found[name] = Input(self.kinds[name], "" if self.kinds[name] == "text" else 0.0)
        return {
            name: replace(
                known,
                levels=in_order(known.levels, spec.order_of(Name(name))),
                fill=self.fills.get(name),
            )
            for name, known in found.items()
        }

    @property
    def has_filled_numbers(self) -> bool:
        return any(self.kinds[name] != "text" and gap.any() for name, gap in self.gaps.items())

    def filled_from(self, training: "Rows", spec: Spec) -> "Rows":
        """With each missing number as the median of those that the training rows really have."""
        columns, fills = dict(self.columns), dict(self.fills)
        for name in (name for name in fills if self.kinds[name] != "text"):
            known = np.asarray(training.columns[name])[~training.gaps[name]]
            fills[name] = _middle(known, Name(name) in spec.coded) if len(known) else fills[name]
            columns[name] = np.where(self.gaps[name], fills[name], np.asarray(columns[name]))
        return replace(self, columns=columns, fills=fills, _extents={}) if fills else self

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
        gaps = {name: gap[keep] for name, gap in self.gaps.items()}
        parts = self.ids[keep], columns, self.kinds, self.y[keep], weights
        return Rows(*parts, classes=self.classes, gaps=gaps, fills=self.fills)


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
    expressions = [*(f.expression for f in spec.factors), spec.weights, spec.exposure, spec.trials]
    if y is None:
        if spec.response is None:
            raise Refusal(_("Choose a numeric column as the response."))
        require_numbers(table, spec.response)
        expressions.insert(0, spec.response)
    computed = dict.fromkeys(e for e in expressions if e and not isinstance(e, Name))
    columns = read_columns(table, spec.columns)
    gaps, fills = (
        _fill(columns, spec, wanted) if spec.fill and "formula" in spec.method.takes else ({}, {})
    )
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

    for role, each in (("exposure", spec.exposure), ("trials", spec.trials)):
        if each is not None:
            require_numbers(table, each)
            sizes = evaluate(each, columns, table.size)
            if len(negative := np.flatnonzero((sizes < 0) & usable)):
                text = _("{name} can't be negative, but it is in row {row:,}.")
                raise Refusal(text.format(name=label(each), row=negative[0] + 1))
            leave_out(sizes == 0, "zero-size", label(each))
            weights = sizes if role == "trials" else weights

    kinds = {name: table[name].kind for name in columns}
    if y is None:
        assert spec.response
        y = evaluate(spec.response, columns, table.size)
    rows = Rows(all_ids(table.size), columns, kinds, y, weights, extents, (), gaps, fills)
    return rows.where(usable), notices


def _fill(
    columns: dict[str, Floats | Categories], spec: Spec, wanted: Mask
) -> tuple[dict[str, Mask], dict[str, float | str]]:
    """For now from all the rows. Each fit fills them again from its own."""
    gaps: dict[str, Mask] = {}
    fills: dict[str, float | str] = {}
    others = {name for each in spec.roles.values() if each for name in names_in(each)}
    for name in (name for name in spec.predictors if name not in others):
        if isinstance(values := columns[name], Categories):
            gaps[name] = values.codes < 0
            # A level that no row has could not be estimated, and so could stand in for nothing.
            if (gaps[name] & wanted).any():
                fills[name], columns[name] = MISSING_LEVEL, values.filled(MISSING_LEVEL)
        elif len(known := values[wanted & np.isfinite(values)]):
            gaps[name], fills[name] = np.isnan(values), _middle(known, Name(name) in spec.coded)
            columns[name] = np.where(gaps[name], fills[name], values)
    return gaps, fills


def _middle(values: Floats, is_coded: bool) -> float:
    """The median; which for the codes of a category must be one of them."""
    return float(np.quantile(values, 0.5, method="lower" if is_coded else "linear"))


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
        "zero-size": ngettext(
            "{n:,} row has a {name} of zero and is left out.",
            "{n:,} rows have a {name} of zero and are left out.",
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
    for call in (call for call in calls_in(expression) if call.function in DATE_PARTS):
        kinds = ("date", "time") if call.function == "hour" else ("date",)
        if not any(table[name].kind in kinds for name in names_in(call)):
            text = _("{call} needs a column of dates, and {names} holds none.")
            raise Refusal(text.format(call=label(call), names=label(call.argument)))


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
