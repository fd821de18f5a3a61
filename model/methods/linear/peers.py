"""The same fit by scikit-learn, timed beside ours."""

import time
import warnings
from collections.abc import Callable
from typing import Any, cast

import numpy as np

from model.core import limits, progress
from model.core.arrays import Floats
from model.core.translation import _
from model.descent.arithmetic import MOST_SHOWN
from model.descent.race import Course
from model.descent.run import Run
from model.fitting.linear import LinearModel
from model.methods.linear.result import Linear
from model.results.metrics import Errors
from model.results.sheets import statistic_heading
from model.results.validation import refit
from model.views.sheet import Heading, Sheet

SCORES = ("mae", "rmse", "median_ae", "r2")


def beside_scikit_learn(analysis: Linear, run: Run) -> Sheet:
    """Four ways to the same fit, each really run on the same rows and timed."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LinearRegression, SGDRegressor
    from sklearn.preprocessing import StandardScaler

    model, rows, spec = analysis.model, analysis.training, analysis.spec
    assert rows and analysis.errors
    scored = analysis.test if analysis.test else rows
    limits.check_cells(
        3 * len(rows) * len(model.coefficients), _("scikit-learn's copy of the design")
    )
    first = int(spec.intercept)
    # It gets the centred columns, scaled: given raw powers, it drops the small ones as noise.
    x, x_scored = (model.jacobian(r.columns, len(r)) for r in (rows, scored))

    def descent() -> Floats:
        again = Course(analysis).race((run.asked,), lambda _objective: run.offsets[0]).runs[0]
        return again.frame(again.last_step).model.coefficients

    def linear_regression() -> Floats:
        return scaled(LinearRegression(fit_intercept=spec.intercept, tol=1e-13))

    def sgd_regressor() -> Floats:
        seed = spec.seed % 2**32
        return scaled(SGDRegressor(penalty=None, fit_intercept=spec.intercept, random_state=seed))

    def scaled(fitted: Any) -> Floats:
        scaler = StandardScaler(with_mean=spec.intercept).fit(x[:, first:])
        weights = None if rows.weights is None else rows.weights / rows.weights.mean()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted.fit(scaler.transform(x[:, first:]), rows.y, sample_weight=weights)
        slopes = fitted.coef_ / scaler.scale_
        return np.append([np.ravel(fitted.intercept_)[0] - slopes @ scaler.mean_] * first, slopes)

    ways: dict[str, Callable[[], Floats]] = {
        _("Our descent"): descent,
        _("Our exact fit"): lambda: cast(LinearModel, refit(spec, rows).model).coefficients,
        "LinearRegression": linear_regression,
        "SGDRegressor": sgd_regressor,
    }
    known = np.isfinite(model.predict(scored.columns, len(scored)))
    results = []
    for way in list(ways.values())[: 4 if len(model.coefficients) > first else 2]:
        progress.report()
        started = time.perf_counter()
        coefficients = way()
        seconds = time.perf_counter() - started
        errors = Errors(scored.y[known], (scored.y - x_scored @ coefficients)[known])
        plain = model.in_table_units(coefficients)
        results.append(
            [*plain[:MOST_SHOWN].tolist(), *(errors[key] for key in SCORES), seconds * 1000]
        )
    where = _("{statistic}, test") if analysis.test else _("{statistic}, training")
    scores = [
        Heading(where.format(statistic=h.label), h.tooltip)
        for h in (statistic_heading(k, errors) for k in SCORES)
    ]
    names = [
        Heading(model.encoder.name(product)) for product in model.encoder.products[:MOST_SHOWN]
    ]
    lines = zip([*names, *scores, Heading(_("Time (ms)"))], zip(*results, strict=True), strict=True)
    return Sheet("", tuple(map(Heading, ways))[: len(results)], tuple(lines), digits=5)
