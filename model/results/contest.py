"""Several models' misses on the same unseen rows, in the response's own units."""

from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from model.core import progress
from model.core.arrays import Floats
from model.core.expressions.inverse import in_own_units
from model.core.expressions.tree import Name, names_in
from model.core.notices import Refusal
from model.data.categories import Categories
from model.fitting.method import Purpose
from model.fitting.rows import Rows
from model.fitting.spec import Spec
from model.fitting.splits import folds_for
from model.results.metrics import Errors
from model.results.regression import Regression
from model.results.validation import held_out_residuals, refit

FOLDS = 10
TREES = 0  # the yardstick's key, beside each model's id
MOST_LEVELS = 255  # that the trees take as a category


class Contest(NamedTuple):
    rows: int
    errors: Mapping[int, Errors]


def contests_of(results: list[Regression], trees_for: Regression | None) -> list[Contest]:
    """By cross-validation; and then on the test rows, if all the models have some."""
    specs = [each.spec for each in results]
    if len({(tuple(names_in(s.response)), s.trials) for s in specs if s.response}) != 1:
        return []
    common = reduce(np.intersect1d, (each.training.ids for each in results if each.training))
    if len(common) < 3:
        return []
    tested = reduce(
        np.intersect1d, (each.test.ids if each.test else common[:0] for each in results)
    )
    seed, count = specs[0].seed, min(specs[0].folds or FOLDS, len(common))
    leader = max(results, key=lambda each: bool(each.spec.cluster))
    assert leader.training
    try:
        shared = leader.training.where(np.isin(leader.training.ids, common))
        folds = folds_for(replace(leader.spec, seed=seed), shared, count)
    except Refusal:
        return []
    same_scale = len({spec.response for spec in specs}) == 1
    validated: dict[int, Errors | None] = {}
    on_test: dict[int, Errors | None] = {}
    for each in results:
        assert each.training and each.fit
        rows, spec = (
            each.training.where(np.isin(each.training.ids, common)),
            replace(each.spec, seed=seed),
        )
        test = (
            each.test.where(np.isin(each.test.ids, tested)) if each.test and len(tested) else None
        )
        try:
            fit = each.fit if rows is each.training and spec == each.spec else refit(spec, rows)
            predicted = rows.y - held_out_residuals(fit, rows, count, folds)
        except Refusal:
            continue
        validated[id(each)] = _errors(spec, rows, predicted, same_scale)
        if test:
            on_test[id(each)] = _errors(
                spec, test, each.model.predict(test.columns, len(test)), same_scale
            )
        if each is trees_for and spec.predictors:
            predicted = np.empty(len(rows))
            for fold in range(int(folds.max()) + 1):
                progress.report(fold / count)
                predicted[folds == fold] = _boosted(
                    spec, rows.take(folds != fold), rows.take(folds == fold)
                )
            validated[TREES] = _errors(spec, rows, predicted, same_scale)
            if test:
                on_test[TREES] = _errors(
                    spec, test, _boosted(spec, each.training, test), same_scale
                )
    first = _on_shared_rows(validated)
    return [first, *filter(None, [_on_shared_rows(on_test)])] if first else []


def _errors(spec: Spec, rows: Rows, predicted: Floats, same_scale: bool) -> Errors | None:
    assert spec.response
    trials = rows.weights if spec.trials else None
    if isinstance(spec.response, Name) or spec.trials:
        return Errors(rows.y, rows.y - predicted, trials)
    if (plain := in_own_units(spec.response, predicted)) is None:
        return Errors(rows.y, rows.y - predicted) if same_scale else None
    y = np.asarray(rows.columns[names_in(spec.response)[0]])
    return Errors(y, y - plain)


def _on_shared_rows(found: Mapping[int, Errors | None]) -> Contest | None:
    scored = {key: errors for key, errors in found.items() if errors}
    known = np.isfinite([errors.residuals for errors in scored.values()]).all(axis=0)
    if not scored or not known.any():
        return None
    kept = {
        key: Errors(e.y[known], e.residuals[known], None if e.weights is None else e.weights[known])
        for key, e in scored.items()
    }
    return Contest(int(known.sum()), kept)


def _boosted(spec: Spec, training: Rows, unseen: Rows) -> Floats:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    def matrix(rows: Rows) -> Floats:
        columns = (rows.columns[name] for name in spec.predictors)
        return np.column_stack([c.codes if isinstance(c, Categories) else c for c in columns])

    columns = [training.columns[name] for name in spec.predictors]
    settings = {
        "categorical_features": [
            isinstance(c, Categories) and len(c.levels) < MOST_LEVELS for c in columns
        ],
        "min_samples_leaf": min(max(len(training) // 10, 2), 20),
        # Shallow trees on few rows, or noise would be taken for the most that can be had.
        "max_leaf_nodes": min(max(len(training) // 200, 4), 31),
        "random_state": spec.seed % 2**32,
    }
    is_chance = spec.method.purpose is Purpose.CLASS
    if is_chance and not spec.trials and 1 < training.y.sum() < len(training) - 1:
        trees = HistGradientBoostingClassifier(**settings).fit(matrix(training), training.y)
        return trees.predict_proba(matrix(unseen))[:, 1]
    trees = HistGradientBoostingRegressor(**settings).fit(
        matrix(training), training.y, training.weights
    )
    found = trees.predict(matrix(unseen))
    return found.clip(0, 1) if is_chance else found
