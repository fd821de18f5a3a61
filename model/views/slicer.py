"""A cut through a model along one predictor, with the others held still: what the canvas shows."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np

from model.core.arrays import Array, Floats
from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Call, Name, evaluate, names_in
from model.core.text.phrases import listing
from model.core.translation import _
from model.data.categories import Categories, in_order
from model.fitting.model import NumberModel
from model.fitting.rows import Columns, Rows, read_columns
from model.views.display import Slice
from model.views.plane import Drawn, scatter_within
from model.views.view import NO_POINTS, Axis, Band, Curve, Line, Points, View

MOST_COLOURS = 8
LOGARITHMS = ("log", "log10", "log2")
IDENTITY = Line(0.0, 0.0, 1.0, 1.0)


class Slicer:
    def __init__(
        self,
        drawn: Drawn,
        look: Slice,
        model: NumberModel | None,
        residuals: Floats | None,
        squares: bool = False,
        classes: tuple[str, ...] = (),
    ) -> None:
        """With `residuals`, points are moved to where they would be if the others were held."""
        self._table, self.spec, self._rows, self._roles = drawn
        self._look, self.model, self._residuals, self._squares = look, model, residuals, squares
        self._classes = classes  # given when the model predicts the chance of the second
        self._coded = self.spec.coded
        predictors = self.spec.explanatory
        numeric = [name for name in predictors if not self._is_category(name)]
        self.along = (
            self._look.along
            if self._look.along in predictors
            else next(iter(numeric or predictors), None)
        )
        self.against_predicted = self._look.against_predicted and residuals is not None
        self.colour, self.levels = self._colouring()
        self.held = [name for name in predictors if name not in (self.along, self.colour)]

    def _is_category(self, name: str) -> bool:
        return Name(name) in self._coded or self._table[name].kind == "text"

    def _is_positive(self, name: str) -> bool:
        """A control at dose zero would have no place on a logarithmic axis."""
        return (
            self._rows is not None and len(self._rows) > 0 and self._rows.extent(Name(name))[0] > 0
        )

    def _categories(self, name: str) -> Categories:
        """Only the levels that are drawn."""
        if self._rows is None:
            return Categories(
                np.empty(0, int),
                self.model.inputs[name].levels if self.model and name in self.model.inputs else (),
            )
        found = (
            self._rows.columns[name]
            if name in self._rows.columns
            else read_columns(self._table, [name])[name][self._rows.ids]
        )
        found = found if isinstance(found, Categories) else Categories.of(found)
        used = np.flatnonzero(np.bincount(found.codes + 1, minlength=1)[1:])
        places = {found.levels[code]: code for code in used}
        used = np.array(
            [places[level] for level in in_order(places, self.spec.order_of(Name(name)))], int
        )
        codes = np.full(len(found.levels) + 1, len(used))
        codes[used] = np.arange(len(used))
        missing = (_("(missing)"),) if (found.codes < 0).any() else ()
        return Categories(codes[found.codes], (*(found.levels[code] for code in used), *missing))

    def _colouring(self) -> tuple[str | None, Categories | None]:
        """The category asked for; or, unasked, the model's first if it has few enough levels."""
        asked = self._look.colour
        own = [name for name in self.spec.predictors if self._is_category(name)]
        for name in own if asked is None else [asked]:
            if name in self._table.names and name != self.along:
                found = self._categories(name)
                if 1 < len(found.levels) <= (MOST_COLOURS if asked is None else 4 * MOST_COLOURS):
                    return name, found
        return None, None

    @cached_property
    def x_axis(self) -> Axis:
        if self.along is None:
            return Axis(_("row"), whole=True)
        column = self._table[self.along]
        if self._is_category(self.along):
            return Axis(column.title, "text", levels=self._categories(self.along).levels)
        uses = [f.expression for f in self.spec.factors if self.along in names_in(f.expression)]
        logged = all(
            isinstance(e, Call) and e.function in LOGARITHMS and e.argument == Name(self.along)
            for e in uses
        )
        logged = logged or (self.spec.options.log_x and self._is_positive(self.along))
        log = column.kind == "number" and (logged if self._look.log_x is None else self._look.log_x)
        return Axis(column.title, column.kind, None if column.expression else column.name, log=log)

    @cached_property
    def y_axis(self) -> Axis:
        response = self.spec.response
        if not isinstance(response, Name) or self.spec.exposure or self.spec.trials:
            return Axis(self.spec.rate_label, log=self._look.log_y)
        column = self._table[response.name]
        if self._classes:
            ends = self._classes if column.kind == "text" else tuple(map(float, self._classes))
            return Axis(
                _("chance of {name} = {level}").format(name=column.name, level=self._classes[1]),
                column=None if column.expression or self.held else column.name,
                ends=ends,
            )
        return Axis(
            column.title,
            column.kind,
            None if column.expression else column.name,
            log=self._look.log_y and column.kind == "number",
        )

    def positions(self, rows: Rows) -> Floats:
        """Where rows lie along the canvas."""
        if self.along is None:
            return rows.ids + 1.0
        values = rows.columns[self.along]
        if self.x_axis.kind != "text":
            assert isinstance(values, np.ndarray)
            return self.x_axis.position(values)
        found = values if isinstance(values, Categories) else Categories.of(values)
        places = {level: place for place, level in enumerate(self.x_axis.levels)}
        scatter = scatter_within(rows.ids)
        return np.array([places.get(level, 0) for level in found.levels])[found.codes] + scatter

    def _level_column(
        self, name: str, levels: tuple[str, ...], codes: Array
    ) -> Floats | Categories:
        if self._table[name].kind == "text":
            return Categories(codes, levels)
        return np.array([*map(float, levels), np.nan])[codes]

    def columns_at(self, model: NumberModel, x: Floats, group: int) -> Columns:
        given: dict[str, Floats | Categories] = {}
        if self.along and self.x_axis.kind == "text":
            nearest = np.rint(x)
            on_level = (
                (np.abs(x - nearest) < 0.4) & (nearest >= 0) & (nearest < len(self.x_axis.levels))
            )
            given[self.along] = self._level_column(
                self.along, self.x_axis.levels, np.where(on_level, nearest, -1).astype(int)
            )
        elif self.along:
            given[self.along] = self.x_axis.value(x)
        if self.colour and self.levels is not None and self.colour in model.spec.predictors:
            given[self.colour] = self._level_column(
                self.colour, self.levels.levels, np.full(len(x), group)
            )
        # Another model's other predictors are held where this one holds them.
        shared = self.model.held(len(x), given) if self.model else given
        return model.held(len(x), shared)

    def rates(self, counts: Floats, columns: Columns) -> Floats:
        """Counts with an exposure are drawn as rates, so that rows of any size share one curve."""
        if not (exposure := self.spec.exposure):
            return counts
        with np.errstate(all="ignore"):
            return counts / evaluate(exposure, columns, len(counts))

    def curve_of(self, model: NumberModel) -> Curve:
        def curve(x: Floats, group: int) -> Floats:
            columns = self.columns_at(model, x, group)
            return self.y_axis.position(self.rates(model.predict(columns, len(x)), columns))

        return curve

    def rival_curves(self, model: NumberModel) -> list[tuple[Curve, int]]:
        """Another model's lines, each with its group: those of its own category, if it has one."""
        own = [n for n in model.spec.predictors if n != self.along and model.inputs[n].levels]
        if self.colour in own and self.lines > 1:
            own = []
        elif self.colour in own:
            own = [self.colour]
        own = [name for name in own if len(model.inputs[name].levels) <= 4 * MOST_COLOURS]
        levels = model.inputs[own[0]].levels if own else ()
        held: list[Callable[[int], Columns]] = [
            self._at_level(own[0], levels, code) for code in range(len(levels))
        ]
        groups = range(self.lines if self.colour in model.spec.predictors else 1)
        curves = [
            (self._rival_curve(model, each), group)
            for each in held or [lambda _size: {}]
            for group in groups
        ]
        return [(curve, group) for curve, group in curves if curve]

    def _at_level(self, name: str, levels: tuple[str, ...], code: int) -> Callable[[int], Columns]:
        return lambda size: {name: self._level_column(name, levels, np.full(size, code))}

    def _rival_curve(self, model: NumberModel, held: Callable[[int], Columns]) -> Curve | None:
        """Of the same column, and brought to this model's scale."""
        own, other = self.spec.response, model.spec.response
        if (
            self.against_predicted
            or not own
            or not other
            or names_in(own) != names_in(other)
            or self.along not in model.spec.predictors
            or model.spec.trials != self.spec.trials
        ):
            return None
        if own != other and in_own_units(other, np.ones(1)) is None:
            return None

        def curve(x: Floats, group: int) -> Floats:
            columns = {**self.columns_at(model, x, group), **held(len(x))}
            values = model.predict(columns, len(x))
            if own != other:
                values = evaluate(own, {names_in(own)[0]: in_own_units(other, values)}, len(x))
            return self.y_axis.position(self.rates(values, columns))

        return curve

    def _band(self, model: NumberModel) -> Band:
        def band(x: Floats, group: int) -> list[tuple[Floats, Floats]]:
            columns = self.columns_at(model, x, group)
            ends = {
                key: self.rates(end, columns)
                for key, end in model.intervals(columns, len(x)).items()
            }
            at = self.y_axis.position
            return [
                (at(ends[f"{kind}_low"], floor=True), at(ends[f"{kind}_high"]))
                for kind in ("ci", "pi")
            ]

        return band

    def span(self) -> tuple[float, float]:
        """The positions that the model was fitted over."""
        assert self.model
        if self.along is None or self.x_axis.kind == "text":
            return 0.0, float(len(self.x_axis.levels) - 1 if self.along else self.model.n)
        known = self.model.inputs[self.along]
        low = known.low if known.low > 0 or not self.x_axis.log else abs(known.high) / 1000 or 1.0
        ends = self.x_axis.position(np.array([low, max(known.high, low)]))
        return float(ends[0]), float(ends[1])

    def heights(self, group: int = 0) -> Floats:
        assert self.model
        heights = self.curve_of(self.model)(np.linspace(*self.span(), 201), group)
        return heights[np.isfinite(heights)]

    @property
    def lines(self) -> int:
        return (
            len(self.levels.levels)
            if self.levels is not None and self.colour in self.spec.predictors
            else 1
        )

    @property
    def moves_points(self) -> bool:
        """Whether the points themselves depend on the coefficients."""
        return self._residuals is not None and (bool(self.held) or self.against_predicted)

    def view(self) -> View:
        model, x_axis, y_axis = self.model, self.x_axis, self.y_axis
        if self.against_predicted:
            x_axis = Axis(
                _("predicted {title}").format(title=y_axis.title), y_axis.kind, log=y_axis.log
            )
            y_axis = replace(y_axis, column=None)
        elif self.moves_points:
            others = listing(self.held)
            title = (
                _("{title}, adjusted for {others}").format(title=y_axis.title, others=others)
                if len(y_axis.title + others) < 28
                else _("{title}, adjusted for the rest").format(title=y_axis.title)
            )
            y_axis = replace(y_axis, title=title, column=None)
        curve = (
            None if model is None else IDENTITY if self.against_predicted else self.curve_of(model)
        )
        has_band = model and model.has_intervals and not self.against_predicted
        points = (
            self.points(model, self._rows, self._residuals) if self._rows is not None else NO_POINTS
        )
        extent = (points.extent[0], (0.0, 1.0)) if self._classes and points.extent else None
        if (
            model
            and self._rows is None
            and len(heights := np.concatenate([self.heights(g) for g in range(self.lines)]))
        ):
            extent = self.span(), (float(heights.min()), float(heights.max()))
        return View(
            x_axis,
            y_axis,
            points,
            curve,
            lines=1 if self.against_predicted else self.lines,
            group_names=self.levels.levels if self.levels is not None else (),
            grouped_by=self.colour,
            band=self._band(model) if model and has_band else None,
            squares=self._squares and not y_axis.log,
            residuals=(not self.held or self.moves_points)
            and not (self._classes and len(points) > 40),
            plain=not (
                self._classes
                or self.moves_points
                or self.held
                or self.spec.exposure
                or self.spec.trials
                or x_axis.log
                or y_axis.log
                or x_axis.kind == "text"
                or self._rows is None
            ),
            extent=extent,
        )

    def points(self, model: NumberModel | None, rows: Rows, residuals: Floats | None) -> Points:
        """`rows` may be a sample of those that the section was made for."""
        assert self._rows is not None
        places = slice(None) if rows is self._rows else np.searchsorted(self._rows.ids, rows.ids)
        groups = None if self.levels is None else self.levels.codes[places]
        x, y = self.positions(rows), self.rates(rows.y, rows.columns)
        if model and residuals is not None and self.against_predicted:
            x = self.y_axis.position(y - residuals)
        elif model and residuals is not None and self.held:
            shown = {name: values for name, values in rows.columns.items() if name not in self.held}
            y = model.everywhere.predict(model.held(len(rows), shown), len(rows)) + residuals
        elif self._classes and len(rows) > 40:
            y = y + scatter_within(rows.ids, upwards=True) / 8
        deviations = (
            rows.weights**-0.5
            if rows.weights is not None and self.spec.weights_are_deviations
            else None
        )
        bars = (
            None
            if deviations is None
            else np.array(
                [
                    self.y_axis.position(y - deviations, floor=True),
                    self.y_axis.position(y + deviations),
                ]
            )
        )
        count = 1 if self.levels is None else len(self.levels.levels)
        return Points(
            rows.ids,
            x,
            self.y_axis.position(y),
            self._roles[places],
            rows.weights,
            groups,
            count,
            bars,
        ).finite()
