"""What the results assert is what the data show."""

import importlib.util
import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from statsmodels.stats.anova import anova_lm

from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import evaluate
from model.data.table import Table
from model.descent.race import Course
from model.document import edits, modelling
from model.document.document import Document
from model.document.modelling import with_lines_for
from model.document.switching import with_method
from model.export.code import save_code
from model.files.saved_model import load_model, save_model
from model.fitting.formula import formula_text, with_formula
from model.fitting.spec import plain_term
from model.methods.curve.equations import with_curve
from model.methods.curve.options import Parameter
from model.methods.linear.peers import beside_scikit_learn
from model.methods.registry import METHODS
from model.methods.starting import document_of
from model.results.analysing import analyse
from model.results.comparison import compare
from model.results.prediction import predict
from model.views.descent import DescentOptions
from tests.helpers import fitted, spec_of


def unbalanced(seed=0, n=90):
    rng = np.random.default_rng(seed)
    a = rng.choice(list("pqr"), n, p=[0.5, 0.3, 0.2])
    b = np.where(rng.random(n) < np.where(a == "p", 0.7, 0.35), "u", "v")
    x = rng.normal(50, 5, n) + 3 * (a == "q")
    y = x / 5 + (a == "r") + (b == "v") + rng.normal(size=n) * (1 + (b == "v"))
    return {"a": a, "b": b, "x": x, "z": x + rng.normal(size=n) * 4, "y": y}


def anova(analysis):
    return {row["name"]: row for row in analysis.as_json()["anova"]}


def key(name):
    return frozenset(name.split(":"))


@pytest.mark.parametrize("errors", ["classical", "hc3"])
@pytest.mark.parametrize("right", ["x + z", "a + b + x", "b + a", "a*b + x", "a*x + z", "a*b*x"])
def test_each_term_is_tested_after_the_others(right, errors):
    columns = unbalanced()
    analysis = fitted(columns, f"y ~ {right}", errors=errors)
    ours = {key(name): row for name, row in anova(analysis).items()}
    model = smf.ols(f"y ~ {right}", pd.DataFrame(columns)).fit()
    theirs = anova_lm(model, typ=2, robust="hc3" if errors == "hc3" else None)
    for name, row in theirs.iloc[:-1].iterrows():
        own = ours[key(name)]
        assert (own["df"], own["f"], own["p_value"]) == approx(tuple(row[1:]), rel=1e-6)
    title = "ANOVA (type II, HC3)" if errors == "hc3" else "ANOVA (type II)"
    assert title in [sheet.title for sheet in analysis.sheets]


def left(columns, right):
    return smf.ols(f"y ~ {right}", pd.DataFrame(columns)).fit().ssr


def test_a_square_contains_its_base():
    columns = unbalanced()
    ours = anova(fitted(columns, "y ~ x + x^2 + z"))
    assert ours["x"]["ss"] == approx(left(columns, "z") - left(columns, "z + x"))
    assert ours["x^2"]["ss"] == approx(left(columns, "z + x") - left(columns, "z + x + I(x**2)"))


def with_an_empty_cell(a="r", b="v"):
    columns = unbalanced()
    keep = ~((columns["a"] == a) & (columns["b"] == b))
    return {name: values[keep] for name, values in columns.items()}


@pytest.mark.filterwarnings("ignore")
def test_terms_that_overlap_exactly_are_tested_on_what_is_their_own():
    columns = with_an_empty_cell("p", "u")
    ours = anova(fitted(columns, "y ~ a*b"))
    assert ours["a"]["ss"] == approx(left(columns, "b") - left(columns, "a + b"))
    assert (ours["a:b"]["df"], ours["a:b"]["ss"]) == approx(
        (1, left(columns, "a + b") - left(columns, "a*b"))
    )
    columns["site"] = np.char.add(columns["a"], columns["b"])
    nested = anova(fitted(columns, "y ~ a + site"))
    assert (nested["a"]["df"], nested["a"]["p_value"], nested["site"]["df"]) == (0, None, 2)


@pytest.mark.parametrize("method", ["ols", "huber", "ridge", "lasso", "logistic"])
@pytest.mark.parametrize("empty", [("r", "v"), ("p", "u"), ("p", "v")])
def test_a_combination_with_no_data_gets_no_prediction(tmp_path, method, empty):
    columns = with_an_empty_cell(*empty)
    if method == "logistic":
        columns["y"] = np.arange(len(columns["y"])) % 2
    analysis = fitted(columns, "y ~ a*b + x", method=method)
    save_model(tmp_path / "m.json", analysis)
    save_code(tmp_path / "m.py", analysis.model)
    module = importlib.util.module_from_spec(
        found := importlib.util.spec_from_file_location("m", tmp_path / "m.py")
    )
    found.loader.exec_module(module)
    for a, b in itertools.product("pqr", "uv"):
        row = predict(load_model(tmp_path / "m.json"), Table.of({"a": [a], "b": [b], "x": [50]}))
        if (a, b) == empty:
            assert np.isnan(row.columns["value"][0]) and [n.code for n in row.notices] == [
                "no-data"
            ]
            with pytest.raises(ValueError, match="no data"):
                module.predict(a, b, 50)
        else:
            assert module.predict(a, b, 50) == approx(row.columns["value"][0])
    assert len(analysis.view.points) == len(columns["y"])


@pytest.mark.parametrize(
    ("right", "reduced", "effect", "claim"),
    [
        ("x*b", "x + b", lambda c: c["x"] * (c["b"] == "v"), "depends on b"),
        ("x + I(x**2)", "x", lambda c: (c["x"] - 50) ** 2 / 5, "curve bends"),
    ],
)
def test_a_sentence_claims_an_interaction_or_a_bend_only_if_the_data_show_it(
    right, reduced, effect, claim
):
    columns = unbalanced(3)
    frame = pd.DataFrame(columns)
    p = (
        smf.ols(f"y ~ {right}", frame)
        .fit()
        .compare_f_test(smf.ols(f"y ~ {reduced}", frame).fit())[1]
    )
    said = fitted(columns, f"y ~ {right}").sentence
    assert p > 0.05 and claim not in said and "can't tell" in said and f"p = {p:.2g}" in said
    assert claim in fitted(columns | {"y": columns["y"] + effect(columns)}, f"y ~ {right}").sentence


STANDARDS = [np.repeat([1, 2, 5, 10, 20, 50, 100.0], 2), np.repeat([0, 2, 4, 6, 8, 10.0], 3)]


def warned(x, spread, trials, seed=0):
    rng = np.random.default_rng(seed)
    fits = (
        fitted({"x": x, "y": x + spread * rng.normal(size=len(x))}, "y ~ x") for _ in range(trials)
    )
    return Counter(
        next((n.code for n in fit.notices if n.level == "warning"), None) for fit in fits
    )


@pytest.mark.parametrize("x", STANDARDS)
def test_growing_spread_is_named_and_even_spread_seldom(x):
    assert warned(x, 0.05 * x + 0.01, 100)["uneven-spread"] >= 80
    assert warned(x, 0.5, 300)[None] > 270


@pytest.mark.parametrize("x", STANDARDS)
def test_the_remedy_for_it_is_weights_that_keep_the_blank(x):
    y = x + (0.05 * x + 0.01) * np.random.default_rng(1).normal(size=len(x))
    analysis = fitted({"x": x, "y": y}, "y ~ x")
    (notice,) = analysis.notices
    weighted = analyse(analysis.document.with_spec(**notice.remedy.changes))
    assert notice.remedy.label.startswith("Weight by 1/") and weighted.model.n == len(x)
    assert not weighted.notices


def test_the_formula_for_s_holds_under_weights():
    columns = unbalanced()
    analysis = fitted(
        columns, "y ~ x", weights=with_formula(spec_of(), "z ~ x", Table.of(columns)).response
    )
    ((tooltip, s),) = [(h.tooltip, e[0]) for h, e in analysis.brief[1].rows if h.label == "S"]
    assert tooltip.endswith("√(Σw(y − ŷ)² / (n − p))")
    assert s == approx((columns["z"] @ analysis.residuals**2 / 88) ** 0.5)


def test_the_ridge_penalty_is_on_the_scale_that_is_stated():
    columns = unbalanced()
    analysis = fitted(columns, "y ~ x + z", method="ridge", penalty=0.3)
    assert "Σ(y − ŷ)² / 2n + λ Σb² / 2, with each b per SD" in analysis.notices[0].text
    x = np.column_stack([columns["x"], columns["z"]])
    theirs = Ridge(0.3 * len(x)).fit(x / x.std(axis=0), columns["y"]).coef_ / x.std(axis=0)
    assert analysis.model.plain_coefficients[1:] == approx(theirs)


def test_compare_says_when_a_pinned_model_narrows_the_rows():
    columns = unbalanced()
    columns["z"][:20] = np.nan
    document = edits.pin(fitted(columns, "y ~ x").document)
    assert "CV RMSE" in [column.label for column in compare(analyse(document))[0].columns]
    sheet, word = compare(analyse(document.with_spec(terms=(plain_term("z"),))))
    assert "CV RMSE on 70" in [column.label for column in sheet.columns] and "70 rows" in word


def test_a_pinned_model_draws_each_of_its_groups():
    columns = unbalanced()
    pinned, active = fitted(columns, "y ~ x*a"), fitted(columns, "y ~ x")
    heights = [
        curve(np.array([50.0]), g)[0] for curve, g in active.slicer.rival_curves(pinned.model)
    ]
    lines = (
        np.polyfit(columns["x"][columns["a"] == a], columns["y"][columns["a"] == a], 1)
        for a in "pqr"
    )
    assert heights == approx([np.polyval(line, 50) for line in lines])


def test_scikit_learn_is_given_a_fair_chance_at_a_polynomial():
    x = np.linspace(1950, 2020, 60)
    analysis = fitted({"x": x, "y": np.sin((x - 1950) / 12)}, "y ~ x + x^2 + x^3 + x^4 + x^5")
    sheet = beside_scikit_learn(analysis, Course(analysis).race((DescentOptions(),)).runs[0])
    (r2,) = [entries for heading, entries in sheet.rows if heading.label.startswith("R²")]
    assert r2[2] == approx(analysis.errors["r2"])


def test_each_class_has_a_chance_of_its_own():
    columns = unbalanced()
    analysis = fitted(columns, "a ~ x + y", method="logistic-classifier")
    found = predict(analysis.model, analysis.document.table).columns
    x = np.column_stack([columns["x"], columns["y"]])
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    theirs = LogisticRegression().fit(x, columns["a"]).predict_proba(x)
    assert np.column_stack([found[f"chance[{a}]"] for a in "pqr"]) == approx(theirs, abs=1e-6)


def test_a_classifier_that_stops_unconverged_says_so():
    rng = np.random.default_rng(0)
    wide = {f"x{j}": rng.normal(size=60) + np.arange(60) for j in range(70)}
    wide["label"] = rng.choice(["p", "q"], 60)
    for strength, codes in ((1e-3, []), (1e6, ["not-converged"])):
        analysis = fitted(wide, "label ~ .", method="linear-svc", strength=strength)
        assert [notice.code for notice in analysis.notices if notice.level == "warning"] == codes


@pytest.mark.parametrize("k", [3, 4])
def test_k_means_finds_the_best_clusters_of_a_small_table_with_any_seed(k):
    x = np.random.default_rng(5).normal(size=(50, 4)) @ np.triu(np.ones((4, 4)))
    best = KMeans(k, n_init=300, random_state=0).fit((x - x.mean(axis=0)) / x.std(axis=0)).inertia_
    table = Table.of(dict(zip("abcd", x.T, strict=True)))
    spec = spec_of(method="k-means", terms=tuple(map(plain_term, "abcd")), k=k)
    found = [analyse(Document(table, (replace(spec, seed=seed),))).inertia for seed in range(10)]
    assert max(found) <= best * (1 + 1e-9)


def curve(x, y, text, *parameters, seed=0):
    table = Table.of(
        {"x": x, "y": y + np.random.default_rng(0).normal(size=len(x)) * np.ptp(y) / 300}
    )
    spec = with_curve(spec_of("y", "x", method="curve"), text, table).changed(
        parameters=parameters, seed=seed
    )
    analysis = analyse(Document(table, (spec,)))
    return dict(analysis.model.estimates) | dict(analysis.model.fixed), [
        n.code for n in analysis.fit.notices
    ]


DOSES = np.geomspace(0.01, 100, 16)
FALLING = -0.3 + 8.3 / (1 + (DOSES / 2) ** 1.5)


@pytest.mark.parametrize(
    "settings",
    [
        [Parameter("EC50", low=0)],
        [Parameter("EC50", 2, fixed=True)],
        [Parameter("hill", 1)],
        [Parameter("top", 0), Parameter("bottom", 8), Parameter("EC50", 1), Parameter("hill", 1)],
        [Parameter("top", high=20)],
        [Parameter("bottom", -0.3, fixed=True)],
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_no_setting_swaps_top_and_bottom(settings, seed):
    found, codes = curve(DOSES, FALLING, "dose-response", *settings, seed=seed)
    assert (found, codes) == (
        approx({"bottom": -0.3, "top": 8, "EC50": 2, "hill": -1.5}, abs=0.06),
        [],
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_bound_is_not_evaded(seed):
    found, codes = curve(DOSES, FALLING, "dose-response", Parameter("bottom", low=0), seed=seed)
    assert (found["bottom"], found["top"], codes) == (0, approx(8, abs=0.1), ["on-bound"])
    x = np.linspace(0, 10, 30)
    found, codes = curve(
        x, np.exp(-((x - 5) ** 2) / 8), "gaussian", Parameter("sigma", high=1.5), seed=seed
    )
    assert (found["sigma"], codes) == (1.5, ["on-bound"])


def test_a_setting_that_forces_the_swap_is_named():
    assert "inverted" in curve(DOSES, FALLING, "dose-response", Parameter("hill", 1, fixed=True))[1]


X = np.linspace(0.1, 12, 40)


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("a*exp(-x/t1) + b*exp(-x/t2)", {"a": 2, "t1": 0.5, "b": 3, "t2": 4}),
        ("bottom + (top - bottom)/(1 + (m/x)^h)", {"bottom": 1, "top": 5, "m": 3, "h": -2}),
        (
            "a*exp(-((x - m)/s)^2) + b*exp(-((x - n)/u)^2)",
            {"a": 3, "m": 3, "s": 1.5, "b": 1, "n": 8, "u": 1},
        ),
        ("a*sin(w*x + p)", {"a": 2, "w": 1.3, "p": -2}),
        ("a*(exp(-k*x) - exp(-j*x))", {"a": 4, "k": 0.2, "j": 1.5}),
        ("k/(v*(k - j))*(exp(-j*x) - exp(-k*x))", {"k": 0.2, "v": 2, "j": 1.5}),
    ],
)
def test_a_symmetric_equation_gives_one_answer_with_any_seed(text, truth):
    y = evaluate(parse_expression(text), truth | {"x": X}, len(X))
    for seed in range(5):
        assert curve(X, y, text, seed=seed)[0] == approx(truth, rel=0.06)


@pytest.mark.parametrize(
    ("text", "area"),
    [
        ("exp(-x*area/2e-19)", 6e-19),
        ("exp(-x*area*6.022e23)", 5e-24),
        ("exp(-x/(1e9*area))", 3e-10),
    ],
)
def test_a_constant_of_any_size_needs_no_start(text, area):
    x = np.linspace(0, 1.2, 12)
    y = 400 + 500 * evaluate(parse_expression(text), {"x": x, "area": area}, len(x))
    found, codes = curve(x, y, f"base + amp*{text}")
    assert (found["area"] / area, codes) == (approx(1, abs=0.03), [])


def passengers():
    columns = unbalanced()
    columns["lived"] = (columns["y"] > 11) * 1.0
    document = document_of(Table.of(columns))
    return lambda text, method: document.with_spec(
        with_formula(spec_of(method=method), text, document.table)
    )


def test_changing_the_model_keeps_the_columns():
    document = passengers()("lived ~ a + b + x", "logistic")
    for method in ("naive-bayes", "linear-svc", "logistic", "ols", "lasso", "sgd"):
        document = with_method(document, METHODS[method])
        assert formula_text(document.spec) == "lived ~ a + b + x"


@pytest.mark.parametrize("visited", [["k-means"], ["curve"], ["naive-bayes", "pca", "k-means"]])
def test_a_formula_comes_back_from_a_visit_to_another_model(visited):
    document = start = passengers()("log(y) ~ x*b + z^2 - 1", "ols").with_spec(
        errors="hc3", test=0.2
    )
    for method in (*visited, "ols"):
        document = with_method(document, METHODS[method])
    assert document.spec == start.spec


def test_columns_chosen_on_a_visit_are_kept():
    document = with_method(passengers()("lived ~ a + x", "logistic"), METHODS["naive-bayes"])
    document = document.with_spec(modelling.with_ticked(document, "a", False))
    assert formula_text(with_method(document, METHODS["logistic"]).spec) == "lived ~ x"


@pytest.mark.parametrize("right", ["x", "x + a"])
def test_a_line_for_each_takes_away_only_what_it_added(right):
    document = passengers()(f"y ~ {right}", "ols")
    assert not modelling.has_lines_for(document.spec, "a")
    document = document.with_spec(modelling.with_lines_for(document, "a", True))
    assert formula_text(document.spec) == "y ~ x + a + x:a"
    assert formula_text(modelling.with_lines_for(document, "a", False)) == f"y ~ {right}"


@pytest.mark.parametrize("slip", ["Nörth", "nörth.", "no\u0308rth", "ｎörth"])
def test_levels_that_differ_by_a_slip_are_named_and_can_be_merged(slip):
    columns = {"g": ["nörth", "nörth", slip, "Aa", "Aa", "AA", "AA"], "y": [1, 2, 3, 4, 5, 7, 9]}
    analysis = fitted(columns, "y ~ g")
    (notice,) = [notice for notice in analysis.notices if notice.code == "near-duplicate"]
    merged = analyse(edits.merge_levels(analysis.document, **notice.remedy.changes))
    assert merged.model.inputs["g"].levels == ("AA", "Aa", "nörth")


@pytest.mark.parametrize("typed", ["lived ~ x", "lived ~ x + a", "lived ~ x + a + I(x^2):a"])
def test_unticking_a_line_for_each_takes_out_only_what_it_put_in(typed):
    before = passengers()(typed, "ols")
    ticked = before.with_spec(with_lines_for(before, "a", True))
    assert len(ticked.spec.terms) > len(before.spec.terms)
    assert with_lines_for(ticked, "a", False) == before.spec


@pytest.mark.parametrize(
    "visited", [["ridge"], ["huber", "k-means"], ["lasso", "sgd", "ridge"], ["curve", "huber"]]
)
def test_a_methods_own_options_come_back_with_it(visited):
    document = before = passengers()("lived ~ x", "ols").with_spec(errors="hc3")
    for method in (*visited, "ols"):
        document = with_method(document, METHODS[method])
    assert document.spec == before.spec
