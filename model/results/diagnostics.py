"""How much each row bears on a fit, and the four plots that show it."""

import numpy as np

from model.core.arrays import Floats, spans, total
from model.core.distributions import normal_quantiles
from model.core.translation import _
from model.fitting.fit import NumberFit
from model.fitting.rows import Rows
from model.fitting.solver import FULL_LEVERAGE
from model.views.charts import Diagnostic
from model.views.view import Axis, Curve, Line, Points, View

Places = slice | int
ALL = slice(None)
LEVEL, DIAGONAL = Line(0.0, 0.0, 1.0, 0.0), Line(0.0, 0.0, 1.0, 1.0)


class Influence:
    """Only the leverage is kept. The rest follows from it quickly, for the rows asked about."""

    def __init__(self, fit: NumberFit, rows: Rows) -> None:
        self._residuals, self._rows = fit.residuals, rows
        self.terms = len(fit.squares.factor) if fit.squares else 0
        self.leverage: Floats | None = None  # only where squares are all that is minimised
        if squares_fit := fit.squares:
            root = np.linalg.inv(squares_fit.factor)
            self.leverage = squares_fit.model.squared_lengths(rows.columns, len(rows), root)
            if rows.weights is not None:
                self.leverage *= rows.weights
        squares = total(lambda span: np.square(self._weighted(span)), len(rows))
        self._s = (squares / max(len(rows) - self.terms, 1)) ** 0.5 or 1.0

    def _weighted(self, places: Places) -> Floats:
        residuals, weights = self._residuals[places], self._rows.weights
        return residuals if weights is None else residuals * np.sqrt(weights[places])

    def fitted(self, places: Places = ALL) -> Floats:
        return self._rows.y[places] - self._residuals[places]

    def standardised(self, places: Places = ALL) -> Floats:
        """Residuals over their own standard deviations."""
        scaled = self._weighted(places) / self._s
        if self.leverage is None:
            return scaled
        leverage = self.leverage[places]
        return scaled / np.sqrt(np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.inf))

    def cooks(self, places: Places = ALL) -> Floats:
        assert self.leverage is not None
        leverage = np.minimum(self.leverage[places], FULL_LEVERAGE)
        return self.standardised(places) ** 2 * leverage / (1 - leverage) / self.terms


def diagnostics(fit: NumberFit, rows: Rows, influence: Influence) -> list[Diagnostic]:
    roles = np.zeros(len(rows), np.uint8)
    fitted, standardised = influence.fitted(), influence.standardised()

    def view(across: str, x: Floats, up: str, y: Floats) -> View:
        return View(Axis(across), Axis(up), Points(rows.ids, x, y, roles))

    quantiles = np.empty(len(rows))
    quantiles[np.argsort(standardised)] = normal_quantiles((np.arange(len(rows)) + 0.5) / len(rows))
    plots = [
        Diagnostic(
            _("Residuals against fitted"),
            view(_("fitted"), fitted, _("residual"), fit.residuals),
            (LEVEL,),
        ),
        Diagnostic(
            _("Normal Q-Q"),
            view(_("normal quantile"), quantiles, _("std. residual"), standardised),
            (DIAGONAL,),
        ),
        Diagnostic(
            _("Scale-location"),
            view(_("fitted"), fitted, _("√|std. residual|"), np.sqrt(np.abs(standardised))),
        ),
    ]
    if influence.leverage is not None:

        def cook(distance: float, sign: int) -> Curve:
            return lambda h, _group: (
                sign * np.sqrt(distance * influence.terms * (1 - h) / np.where(h > 0, h, np.nan))
            )

        guides = tuple(cook(distance, sign) for distance in (0.5, 1.0) for sign in (1, -1))
        leverage = view(_("leverage"), influence.leverage, _("std. residual"), standardised)
        # The contours are named only if some row is near enough for them to be in sight.
        near = any(influence.cooks(span).max() > 0.3 for span in spans(len(rows)))
        plots.append(Diagnostic(_("Leverage"), leverage, (LEVEL, *guides), _("Cook ½, 1") * near))
    return plots
