"""How much each row bears on a fit, and the four plots that show it."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Floats
from model.design.rows import Rows
from model.fitted import Fit
from model.methods.least_squares import FULL_LEVERAGE
from model.stats.distributions import normal_quantiles
from model.view import Axis, Curve, Line, Points, View

LEVEL, DIAGONAL = Line(0.0, 0.0, 1.0, 0.0), Line(0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Influence:
    fitted: Floats
    standardised: Floats  # residuals over their own standard deviations
    leverage: Floats | None  # only where squares are all that is minimised
    terms: int

    @classmethod
    def of(cls, fit: Fit, rows: Rows) -> "Influence":
        weighted = fit.residuals if rows.weights is None else fit.residuals * np.sqrt(rows.weights)
        terms, leverage = 0 if fit.factor is None else len(fit.factor), None
        standardised = weighted / (np.sqrt(weighted @ weighted / max(len(rows) - terms, 1)) or 1.0)
        if fit.factor is not None:
            leverage = fit.model.squared_lengths(rows.columns, len(rows), np.linalg.inv(fit.factor))
            leverage = leverage if rows.weights is None else leverage * rows.weights
            standardised /= np.sqrt(np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.inf))
        return cls(rows.y - fit.residuals, standardised, leverage, terms)

    def cooks(self, places: slice | int = slice(None)) -> Floats:
        assert self.leverage is not None
        leverage = np.minimum(self.leverage[places], FULL_LEVERAGE)
        return self.standardised[places] ** 2 * leverage / (1 - leverage) / self.terms


@dataclass(frozen=True)
class Diagnostic:
    title: str
    view: View
    guides: tuple[Curve, ...] = ()
    note: str = ""


def diagnostics(fit: Fit, rows: Rows, influence: Influence) -> list[Diagnostic]:
    roles, standardised = np.zeros(len(rows), np.uint8), influence.standardised

    def view(across: str, x: Floats, up: str, y: Floats) -> View:
        return View(Axis(across), Axis(up), Points(rows.ids, x, y, roles))

    quantiles = np.empty(len(rows))
    quantiles[np.argsort(standardised)] = normal_quantiles((np.arange(len(rows)) + 0.5) / len(rows))
    plots = [
        Diagnostic(
            "Residuals against fitted",
            view("fitted", influence.fitted, "residual", fit.residuals),
            (LEVEL,),
        ),
        Diagnostic(
            "Normal Q-Q",
            view("normal quantile", quantiles, "std. residual", standardised),
            (DIAGONAL,),
        ),
        Diagnostic(
            "Scale-location",
            view("fitted", influence.fitted, "√|std. residual|", np.sqrt(np.abs(standardised))),
        ),
    ]
    if influence.leverage is not None:

        def cook(distance: float, sign: int) -> Curve:
            return lambda h, _: (
                sign * np.sqrt(distance * influence.terms * (1 - h) / np.where(h > 0, h, np.nan))
            )

        guides = tuple(cook(distance, sign) for distance in (0.5, 1.0) for sign in (1, -1))
        leverage = view("leverage", influence.leverage, "std. residual", standardised)
        plots.append(Diagnostic("Leverage", leverage, (LEVEL, *guides), "Cook ½, 1"))
    return plots
