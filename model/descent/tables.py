"""A run's numbers: one step's arithmetic, every step, and the same job done by scikit-learn."""

import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from model import limits, progress
from model.analyses.regression import Regression
from model.arrays import Floats
from model.descent.race import Course, Race
from model.descent.run import Run
from model.files.tables import delimited, inert
from model.files.writing import replacing
from model.linear import LinearModel
from model.results import Entry, Heading, Sheet, statistic_heading
from model.stats.metrics import Errors
from model.text.numbers import exact

MOST_SHOWN = 40
SCORES = ("mae", "rmse", "median_ae", "r2")


def this_step(run: Run, step: int) -> Sheet:
    """The update rule with the present numbers in it."""
    state = run.state(step)
    with np.errstate(all="ignore"):
        after, gradient, rate = run.advance(state)
    minimum = run.objective.minimum
    columns = {
        "Old": minimum + state.offset,
        "Rate": np.full(len(minimum), rate),
        "Gradient": gradient,
        **dict(zip(run.optimiser.remembers, after.memory, strict=True)),
        "Move": after.offset - state.offset,
        "New": minimum + after.offset,
    }
    values = np.column_stack(list(columns.values()))[:MOST_SHOWN].tolist()
    rows = tuple(
        (Heading(name), tuple[Entry, ...](row))
        for name, row in zip(run.objective.names, values, strict=False)
    )
    return Sheet(f"Step {state.step:,} to {after.step:,}", tuple(map(Heading, columns)), rows)


def save_steps(path: Path, race: Race) -> None:
    """Every step of every run, with its coefficients in the table's own units."""
    names = [
        name for name, estimate in race.runs[0].objective.model.estimates if estimate is not None
    ]
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.write(delimited([["run", "step", "passes", "loss", *map(inert, names)]], ","))
        for run in race.runs:
            for line in _steps(run):
                file.write(",".join(line) + "\n")


def _steps(run: Run) -> Iterator[list[str]]:
    objective, state = run.objective, run.state(0)
    model, plain = objective.model, objective.model.plain_coefficients
    while True:
        progress.report(state.step / max(run.last_step, 1))
        estimates = plain + model.in_table_units(objective.backward @ state.offset)
        numbers = (
            run.passes(state.step),
            objective.least_loss + objective.excess(state.offset),
            *estimates,
        )
        yield [run.label, str(state.step), *map(exact, numbers)]
        if state.step == run.last_step:
            return
        state = run.advance(state)[0]


def beside_scikit_learn(analysis: Regression, run: Run) -> Sheet:
    """Four ways to the same fit, each really run on the same rows and timed."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LinearRegression, SGDRegressor
    from sklearn.preprocessing import StandardScaler

    model, rows, spec = analysis.model, analysis.training, analysis.spec
    assert isinstance(model, LinearModel) and rows and analysis.errors
    scored = analysis.test if analysis.test else rows
    limits.check_cells(3 * len(rows) * len(model.coefficients), "scikit-learn's copy of the design")
    to_plain, first = np.linalg.inv(model.encoder.to_plain), int(spec.intercept)
    x, x_scored = (model.jacobian(r.columns, len(r)) @ to_plain for r in (rows, scored))

    def descent() -> Floats:
        again = Course(analysis).race((run.asked,), lambda _: run.offsets[0]).runs[0]
        return again.frame(again.last_step).model.plain_coefficients

    def linear_regression() -> Floats:
        fitted = LinearRegression(fit_intercept=spec.intercept).fit(
            x[:, first:], rows.y, rows.weights
        )
        return np.append([fitted.intercept_] * first, fitted.coef_)

    def sgd_regressor() -> Floats:
        scaler = StandardScaler(with_mean=spec.intercept).fit(x[:, first:])
        weights = None if rows.weights is None else rows.weights / rows.weights.mean()
        fitted = SGDRegressor(
            penalty=None, fit_intercept=spec.intercept, random_state=spec.seed % 2**32
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted.fit(scaler.transform(x[:, first:]), rows.y, sample_weight=weights)
        slopes = fitted.coef_ / scaler.scale_
        return np.append([fitted.intercept_[0] - slopes @ scaler.mean_] * first, slopes)

    ways: dict[str, Callable[[], Floats]] = {
        "Our descent": descent,
        "Our exact fit": lambda: analysis.method.fit(spec, rows, None).model.plain_coefficients,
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
        results.append(
            [*coefficients[:MOST_SHOWN].tolist(), *(errors[key] for key in SCORES), seconds * 1000]
        )
    where = "test" if analysis.test else "training"
    scores = [
        Heading(f"{h.label}, {where}", h.tooltip)
        for h in (statistic_heading(k, errors) for k in SCORES)
    ]
    names = [
        Heading(model.encoder.name(product)) for product in model.encoder.products[:MOST_SHOWN]
    ]
    lines = zip([*names, *scores, Heading("Time (ms)")], zip(*results, strict=True), strict=True)
    return Sheet("", tuple(map(Heading, ways))[: len(results)], tuple(lines), digits=5)
