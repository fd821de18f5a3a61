from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import ElasticNet, Ridge
from statsmodels.stats import diagnostic, outliers_influence, stattools

from model.core.expressions.parser import Mistake, parse_expression
from model.core.expressions.tree import Name
from model.core.notices import Undefined
from model.data.table import Table
from model.document import edits
from model.document.document import Document
from model.files.saved_model import load_model, save_model
from model.fitting.formula import formula_text, with_formula
from model.fitting.splits import folds_of
from model.methods.linear.working import working
from model.methods.registry import METHODS
from model.methods.starting import document_of
from model.reading.read import read_pasted
from model.results.analysing import analyse
from model.results.answers import forwards
from model.results.calibration import Calibration, recovery
from model.results.comparison import compare
from model.results.prediction import predict
from model.views.display import Slice
from tests.helpers import estimates, exact_least_squares, fitted, line_through, spec_of

seeds = st.integers(0, 2**32 - 1)
FORMULAS = {
    "y ~ a + b": "y ~ a + b",
    "y ~ a*b": "y ~ a*b",
    "y ~ a + a^2 + log(w)": "y ~ a + I(a**2) + np.log(w)",
    "y ~ g + a": "y ~ g + a",
    "y ~ g*a": "y ~ g*a",
    "y ~ a + b - 1": "y ~ a + b - 1",
    "y ~ 0 + g + a:b": "y ~ 0 + g + a:b",
    "y ~ g/a": "y ~ g/a",
}


def data(seed, n=40):
    rng = np.random.default_rng(seed)
    columns = {
        "a": rng.normal(3, 2, n),
        "b": rng.normal(size=n),
        "w": rng.uniform(0.5, 2, n),
        "g": np.resize(["q", "p", "r"], n),
    }
    return columns | {
        "y": 20 + columns["a"] - 2 * columns["b"] + (columns["g"] == "q") + rng.normal(size=n)
    }


@given(
    seeds,
    st.sampled_from(list(FORMULAS)),
    st.sampled_from([30, 12_000]),
    st.booleans(),
    st.sampled_from(["classical", "hc3"]),
)
def test_random_designs_agree_with_statsmodels(seed, formula, n, weighted, errors):
    columns = data(seed, n)
    ours = fitted(columns, formula, errors=errors, weights=Name("w") if weighted else None)
    model = smf.wls(
        FORMULAS[formula], pd.DataFrame(columns), weights=columns["w"] if weighted else 1.0
    )
    theirs = model.fit(cov_type="HC3" if errors == "hc3" else "nonrobust", use_t=True)
    table = [[t.estimate, t.std_error, t.statistic, t.ci_low, t.ci_high] for t in ours.terms]
    assert np.array(table) == approx(
        np.column_stack([theirs.params, theirs.bse, theirs.tvalues, theirs.conf_int()]), rel=1e-7
    )
    bera = stattools.jarque_bera(theirs.wresid)
    omnibus = stattools.omni_normtest(theirs.wresid)
    wanted = {
        "aic": theirs.aic,
        "bic": theirs.bic,
        "condition_number": theirs.condition_number,
        "durbin_watson": stattools.durbin_watson(theirs.wresid),
        "omnibus": omnibus[0],
        "omnibus_p_value": omnibus[1],
    }
    wanted |= dict(
        zip(["jarque_bera", "jarque_bera_p_value", "skew", "kurtosis"], bera, strict=True)
    )
    if "0 + g" not in formula:  # statsmodels finds an intercept hidden in the levels
        wanted |= {"r2": theirs.rsquared, "adj_r2": theirs.rsquared_adj, "f": theirs.fvalue}
    if ours.spec.intercept:
        wanted["breusch_pagan"], wanted["breusch_pagan_p_value"] = diagnostic.het_breuschpagan(
            theirs.wresid, model.exog
        )[:2]
    assert {key: ours.errors[key] for key in wanted} == approx(wanted, rel=1e-6)


@given(seeds)
def test_anova_vif_influence_and_intervals_agree_with_statsmodels(seed):
    columns, new = data(seed), data(seed + 1, 5)
    ours = fitted(columns, "y ~ g + a*b")
    theirs = smf.ols("y ~ g + a*b", pd.DataFrame(columns)).fit()
    anova = sm.stats.anova_lm(theirs, typ=2).to_numpy()
    keys, rows = ("ss", "df", "f", "p_value"), ours.as_json()["anova"][:4]
    assert np.array([[row[key] for key in keys] for row in rows]) == approx(anova[:4])
    design = theirs.model.exog
    assert [t.vif for t in ours.terms[1:]] == approx(
        [outliers_influence.variance_inflation_factor(design, j) for j in range(1, 6)]
    )
    influence = theirs.get_influence()
    assert ours.influence.leverage == approx(influence.hat_matrix_diag)
    assert ours.influence.cooks() == approx(influence.cooks_distance[0])
    frame = theirs.get_prediction(pd.DataFrame(new)).summary_frame().drop(columns="mean_se")
    assert np.column_stack(list(predict(ours.model, Table.of(new)).columns.values())) == approx(
        frame.to_numpy()
    )


@pytest.mark.parametrize(
    ("start", "degree", "repeats"),
    [(1990, 6, 1), (1990, 15, 1), (1.7e9, 4, 1), (-8, 10, 1), (-8, 10, 150)],
)
def test_polynomials_far_from_zero_have_13_digits(start, degree, repeats):
    x = start + np.arange(31.0) / 4
    y = np.random.default_rng(degree).normal(size=31)
    analysis = line_through(
        np.tile(x, repeats),
        np.tile(y, repeats),
        terms=spec_of("y", "x").with_degree("x", degree).terms,
    )
    powers = [[Fraction(value) ** power for value in x] for power in range(degree + 1)]
    assert estimates(analysis) == approx(
        exact_least_squares(powers, y), rel=1e-13 if repeats == 1 else 1e-11, abs=0
    )
    assert analysis.view.curve(x, 0) == approx(
        np.polynomial.Chebyshev.fit(x - start, y, degree)(x - start), abs=1e-7
    )


@pytest.mark.parametrize("n", [20, 20_000])
def test_a_redundant_column_is_named_and_dropped(n):
    columns = data(0, n)
    analysis = fitted(columns | {"twice": 1.8 * columns["a"] + 32}, "y ~ a + twice + b + twice:b")
    design = [np.ones(n), columns["a"], columns["b"], (1.8 * columns["a"] + 32) * columns["b"]]
    wanted = np.linalg.lstsq(np.column_stack(design), columns["y"])[0].tolist()
    assert estimates(analysis) == approx([*wanted[:2], None, *wanted[2:]])
    assert "“twice”" in analysis.notices[0].text


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("y ~ a**2 + a", "y ~ a + a^2"),
        ("Y ~ (a + b)^2", "y ~ a + b + a:b"),
        ("log(y) ~ . - w - g", "log(y) ~ a + b"),
        ("y ~ I(a/b) + I(a^2) + C(w) + 0", "y ~ I(a/b) + a^2 + C(w) - 1"),
        ("1/y ~ a^0.5 + b:a + a:b", "1/y ~ I(a^0.5) + b:a"),
        ("y ~ 1", "y ~ 1"),
    ],
)
def test_formulas_and_terms_stay_in_step(text, written):
    table = Table.of(data(0))
    spec = with_formula(spec_of(), text, table)
    assert formula_text(spec) == written and with_formula(spec_of(), written, table) == spec


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y ~ a/b", "I\\(a/b\\)"),
        ("y ~ g^2", "category"),
        ("y a", "~"),
        ("y ~ 2*a", "not a term"),
        ("y ~ y", "both"),
        ("y ~ a^99", "at most"),
        ("y ~ open('f')", "not a function"),
    ],
)
def test_formula_mistakes(text, said):
    with pytest.raises(Mistake, match=said):
        with_formula(spec_of(), text, Table.of(data(0)))


@pytest.mark.parametrize(("method", "mix"), [("ridge", 0), ("lasso", 1), ("elastic-net", 0.5)])
def test_penalised_fits_agree_with_scikit_learn(method, mix):
    columns = data(1)
    ours = fitted(columns, "y ~ a + b + w", method=method, penalty=0.3)
    x = np.column_stack([columns[name] for name in "abw"])
    peer = ElasticNet(0.3, l1_ratio=mix, tol=1e-12) if mix else Ridge(0.3 * 40)
    peer.fit((x - x.mean(0)) / x.std(0), columns["y"])
    slopes = peer.coef_ / x.std(0)
    assert estimates(ours) == approx([peer.intercept_ - slopes @ x.mean(0), *slopes], rel=1e-7)
    assert isinstance(ours.terms[1].std_error, Undefined) and isinstance(
        ours.errors["aic"], Undefined
    )


def test_cross_validation_chooses_a_lasso_that_finds_the_real_terms():
    rng = np.random.default_rng(0)
    columns = {f"x{j}": rng.normal(size=60) for j in range(80)}
    found = np.array(
        estimates(
            fitted(
                columns | {"y": 3 * columns["x0"] + rng.normal(size=60)}, "y ~ .", method="lasso"
            )
        )[1:]
    )
    assert found[0] > 2 and np.count_nonzero(found) < 30


def test_huber_agrees_with_statsmodels():
    columns = data(2)
    columns["y"][:3] += 30
    theirs = smf.rlm("y ~ a + b", pd.DataFrame(columns)).fit(tol=1e-12, conv="coefs", maxiter=200)
    ours = fitted(columns, "y ~ a + b", method="huber")
    assert estimates(ours) == approx(theirs.params.tolist(), rel=1e-6) and not ours.view.squares


@pytest.mark.parametrize(
    "method",
    [
        key
        for key, method in METHODS.items()
        if "formula" in method.takes and "weights" in method.takes
    ],
)
class TestEveryLinearMethod:
    def test_nothing_is_learnt_from_test_rows(self, method):
        columns = data(3)
        before = fitted(columns, "y ~ a + g", method=method, test=0.25, folds=4)
        for name in ("a", "y"):
            columns[name][before.test.ids] = 1e6
        after = fitted(columns, "y ~ a + g", method=method, test=0.25, folds=4)
        assert estimates(after) == estimates(before) and len(after.test) == 10
        assert after.unseen.errors["test"]["rmse"] != before.unseen.errors["test"]["rmse"]

    def test_cross_validation_is_a_refit_without_each_fold(self, method):
        columns = data(4)
        analysis = fitted(columns, "y ~ a + g", method=method, folds=5, weights=Name("w"))
        held = folds_of(40, 5, 0) == 2
        refit = analyse(analysis.document.excluding(np.flatnonzero(held)))
        assert analysis.unseen.errors["cross_validation"].residuals[held] == approx(
            refit.residuals[held]
        )

    def test_it_predicts_the_same_after_saving(self, method, tmp_path):
        analysis = fitted(data(5), "log(y) ~ a*g + b^2", method=method)
        table = Table.of(data(6))
        save_model(tmp_path / "m.json", analysis)
        np.testing.assert_equal(
            predict(load_model(tmp_path / "m.json"), table).columns,
            predict(analysis.model, table).columns,
        )

    def test_each_square_is_a_true_residual(self, method):
        analysis = fitted(data(7), "y ~ a*b + g + log(w)", method=method)
        for look in (Slice(), Slice("b", ""), Slice("g"), Slice(against_predicted=True)):
            view = analysis.looking(look).view
            points = view.points
            groups = np.zeros(40, int) if view.points.groups is None else view.points.groups
            heights = [view.curve(points.x[i : i + 1], groups[i])[0] for i in range(40)]
            assert points.y - heights == approx(analysis.fit.residuals)

    @pytest.mark.parametrize(
        ("x", "y"),
        [([1], [2]), ([1, 1, 1], [1, 2, 3]), ([1, 2, 3, 4], [5] * 4), ([1, 2, 3, 4], [2, 4, 6, 8])],
    )
    def test_awkward_data_gives_an_answer_or_a_reason(self, method, x, y):
        analysis = line_through(x, y, method=method)
        assert analysis.reason or analysis.view.curve(np.array(x, float), 0).mean() == approx(
            np.mean(y)
        )
        said = analysis.reason or analysis.sentence + analysis.equation
        assert "nan" not in str([said, [n.text for n in analysis.notices]])


def test_an_edit_moves_no_other_row_between_training_and_test():
    analysis = fitted(data(0), "y ~ a", test=0.3)
    edited = analyse(
        edits.paste(
            edits.delete_rows(analysis.document, np.array([0, 7])),
            np.array([], int),
            0,
            [["1", "2", "1", "p", "9"]],
            ".",
        )
    )
    assert set(edited.test.ids) - {40} == set(analysis.test.ids) - {0, 7}


@pytest.mark.parametrize(
    ("n", "terms", "trials"),
    [(5, 1, 300), (5, 2, 300), (12, 3, 300), (30, 1, 300), (300, 3, 200), (50_000, 2, 15)],
)
def test_the_notices_do_not_cry_wolf(n, terms, trials):
    rng, alarms = np.random.default_rng(n + terms), 0
    for trial in range(trials):
        columns = {
            f"x{j}": (rng.normal, rng.uniform, rng.lognormal)[trial % 3](size=n)
            for j in range(terms)
        }
        alarms += bool(
            fitted(columns | {"y": sum(columns.values()) + rng.normal(size=n)}, "y ~ .").notices
        )
    assert alarms <= trials / 10


@pytest.mark.parametrize("code", ["curvature", "uneven-spread", "collinearity"])
def test_each_fault_is_noticed_and_its_remedy_ends_the_notice(code):
    rng = np.random.default_rng(0)
    x, noise = rng.uniform(1, 10, 100), rng.normal(size=100)
    z = x + rng.normal(size=100) / 10 if code == "collinearity" else rng.normal(size=100)
    y = (
        x
        + {"curvature": x**2 / 4 + noise, "uneven-spread": noise * x / 3, "collinearity": noise}[
            code
        ]
    )
    analysis = fitted({"x": x, "z": z, "y": y}, "y ~ x + z")
    (notice,) = analysis.notices
    assert (
        notice.code == code
        and not analyse(analysis.document.with_spec(**notice.remedy.changes)).notices
    )


def test_a_deciding_point_is_compared_and_not_removed():
    analysis = line_through([1, 2, 3, 4, 5, 20], [1.1, 1.9, 3.2, 3.9, 5.1, 2])
    (notice,) = analysis.notices
    pinned = analyse(edits.pin(analysis.document, **notice.remedy.changes))
    assert (notice.rows.tolist(), pinned.errors.n, estimates(pinned.pinned[0])[1]) == (
        [5],
        6,
        approx(1.0),
    )
    sheet, word = compare(pinned)
    assert "rows" in word and isinstance(sheet.rows[0][1][2], Undefined)


def test_models_on_other_scales_are_compared_in_the_original_units():
    columns = data(8)
    logged = fitted(columns, "log(y) ~ a + b")
    document = edits.pin(logged.document)
    sheet, word = compare(analyse(document.with_spec(response=Name("y"))))
    x = sm.add_constant(np.column_stack([columns["a"], columns["b"]]))
    folds = folds_of(40, 10, 0)
    misses = np.empty(40)
    for fold in range(10):
        held = folds == fold
        misses[held] = columns["y"][held] - np.exp(
            x[held] @ np.linalg.lstsq(x[~held], np.log(columns["y"][~held]))[0]
        )
    assert "scale" in word and sheet.rows[0][1][-2] == approx(np.sqrt(np.mean(misses**2)))


def test_predictions_in_original_units_and_for_strangers():
    model = fitted(data(9), "log(y) ~ a + g").model
    found = predict(model, Table.of({"a": [3, 99, 3], "g": ["p", "p", "new"]}))
    assert found.columns["median_pi_high"][:2] == approx(np.exp(found.columns["pi_high"][:2]))
    assert {n.code: n.rows.tolist() for n in found.notices} == {
        "extrapolation": [1],
        "unseen-level": [2],
    }


def test_a_weighted_prediction_interval_uses_the_new_rows_weight_or_is_withheld():
    columns = data(10)
    model = fitted(columns, "y ~ a", weights=Name("w"), weights_are_deviations=True).model
    theirs = sm.WLS(columns["y"], sm.add_constant(columns["a"]), columns["w"] ** -2).fit()
    wanted = theirs.get_prediction([[1, 3]], weights=[1 / 9]).conf_int(obs=True)[0, 1]
    assert predict(model, Table.of({"a": [3], "w": [3]})).columns["pi_high"] == approx([wanted])
    assert np.isnan(predict(model, Table.of({"a": [3]})).columns["pi_high"])


def test_calibration_gives_fiellers_interval():
    x, y = np.array([0.0, 2, 4, 6, 8, 10, 12]), np.array([2.1, 5, 9, 12.6, 17.3, 21, 24.7])
    analysis = line_through(x, y)
    a, b = estimates(analysis)
    t = 2.570581835636314
    s = analysis.errors["s"]
    sxx = 112
    (found,) = Calibration(analysis.model, {}).solve([13.4, 13.6])
    k, d = (t * s) ** 2, 13.5 - y.mean()
    ends = 6 + np.sort(np.roots([b * b - k / sxx, -2 * b * d, d * d - k * (1 / 2 + 1 / 7)]))
    assert [found.x, found.low, found.high] == approx([(13.5 - a) / b, *ends])
    assert recovery(analysis.model, analysis.training).rows[1][1][2] == approx(
        100 * (5 - a) / b / 2
    )


def test_calibration_says_when_there_are_several_answers_or_none():
    x = np.arange(-3.0, 4)
    calibration = Calibration(fitted({"x": x, "y": x * x}, "y ~ x + x^2").model, {})
    assert [solution.x for solution in calibration.solve([4])] == approx([-2, 2])
    assert (
        "2 values" in calibration.report([4])[1] and "never reaches" in calibration.report([-1])[1]
    )


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("log(y) ~ log(w)", ["Each 1% more w", "% "]),
        ("y ~ a + b", ["Each extra unit of a", "with b held at"]),
        ("y ~ g", ["Compared with p, the reference level of g", "q goes with"]),
        ("y ~ a + a^2", ["free to bend", "from a straight line"]),
        ("y ~ a*b", ["change with b", "one common slope", "b held at"]),
    ],
)
def test_the_sentence_describes_the_curve_that_is_drawn(formula, words):
    sentence = fitted(data(11), formula).sentence
    assert all(word in sentence for word in words), sentence


def test_the_working_uses_the_users_numbers():
    steps = dict(working(line_through([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]))[1])
    assert steps["Slope"].endswith("= 6 / 10 = 0.6") and steps["Intercept"].endswith(
        "4 − 0.6 × 3 = 2.2"
    )
    assert "15 a + 55 b = 66" in steps["Normal equations"] and steps["R²"].endswith("3.6 / 6 = 0.6")


@pytest.mark.parametrize(
    ("formula", "changes", "said"),
    [
        ("y ~ id", {}, "names the rows"),
        ("y ~ a", {"weights": parse_expression("b")}, "can't be negative"),
        ("y ~ log(g)", {}, "holds text"),
        ("y ~ log(b)", {}, "no value for log(b)"),
        ("y ~ a*b*w*g", {}, "24 terms but only 12 rows"),
        ("y ~ a + lone", {}, "leverage 1"),
    ],
)
def test_bad_input_gets_a_plain_message(formula, changes, said):
    columns = data(0, 12) | {"id": [f"r{i}" for i in range(12)], "lone": ["x"] + ["z"] * 11}
    assert said in " ".join(notice.text for notice in fitted(columns, formula, **changes).notices)


def test_the_command_line(write, result):
    path = write(
        "conc,sd,area\n1,0.1,2.1\n2,0.1,3.9\n5,0.3,10.3\n10,0.5,19.5\n50,3,103\n100,5,196\n"
    )
    x, y = np.array([1, 2, 5, 10, 50, 100]), [2.1, 3.9, 10.3, 19.5, 103, 196]
    for options, weights in (
        (["--weights", "1/x^2"], 1 / x),
        (["--sd", "sd"], 1 / np.array([0.1, 0.1, 0.3, 0.5, 3, 5])),
    ):
        fit = result("fit", path, "-x", "conc", "--degree", 2, "--folds", 3, *options)
        assert [term["estimate"] for term in fit["terms"]] == approx(
            np.polyfit(x, y, 2, w=weights)[::-1]
        )
        assert fit["cross_validation"]["n"] == 6


def test_r_squared_is_not_compared_across_a_missing_intercept():
    document = line_through([1, 2, 3, 4, 5], [50, 53, 51, 55, 56]).document
    sheet, word = compare(analyse(edits.pin(document, intercept=False)))
    for _, (_, _, r2, adjusted, aic, *_) in sheet.rows:
        assert isinstance(r2, Undefined) and isinstance(adjusted, Undefined) and aic > 0
    assert "no intercept" in word


@pytest.mark.parametrize("intercept", [True, False])
def test_held_out_rows_are_weighted_and_centred_like_the_fit(intercept):
    x = np.arange(1.0, 41)
    y = 20 + x + np.random.default_rng(0).normal(size=40) * x**-0.5
    analysis = line_through(x, y, intercept=intercept, weights=Name("x"), test=0.3)
    x, y = x[analysis.test.ids], y[analysis.test.ids]
    misses = y - np.polyval([*estimates(analysis)[::-1], *[0] * (not intercept)], x)
    about = np.average(y, weights=x) * intercept
    expected = 1 - (x @ misses**2) / (x @ (y - about) ** 2)
    assert analysis.unseen.errors["test"]["r2"] == approx(expected)


def test_a_split_that_holds_nothing_out_warns():
    notices = line_through([1, 2, 3, 4], [2, 4, 5, 9], test=0.001).notices
    assert [n.level for n in notices if "test" in n.text] == ["warning"]


@pytest.mark.parametrize("weighted", [False, True])
def test_statistics_summed_in_pieces_agree_with_statsmodels(weighted):
    rng = np.random.default_rng(3)
    x = rng.uniform(1, 9, 150_000)
    y = 1e6 + x + rng.standard_t(5, len(x)) * x**0.1
    ours = line_through(x, y, weights=Name("x") if weighted else None).errors
    theirs = sm.WLS(y, sm.add_constant(x), x if weighted else 1.0).fit()
    misses = theirs.wresid
    expected = {
        "ss_total": theirs.centered_tss,
        "mae": np.abs(theirs.resid).mean(),
        "durbin_watson": stattools.durbin_watson(misses),
        "jarque_bera": stattools.jarque_bera(misses)[0],
        "breusch_pagan": diagnostic.het_breuschpagan(misses, sm.add_constant(x))[0],
    }
    assert {key: ours[key] for key in expected} == approx(expected, rel=1e-6)


def test_typed_dates_follow_the_order_of_the_file():
    text = "day,y\n01/15/2024,15\n02/15/2024,46\n03/15/2024,75\n04/15/2024,106\n"
    (sheet,), word, _guide = forwards(
        analyse(document_of(*read_pasted(text))), {"day": "03/04/2024"}, "."
    )
    assert sheet.rows[0][1][0] == approx(31 + 29 + 4) and "read as 2024-03-04" in word


def test_a_saved_model_stands_while_a_row_is_only_partly_typed():
    model = line_through([1, 2, 3], [2, 4, 7]).model
    typed = edits.type_cells(Document.of_model(model), "x", np.array([0]), ["5"], ".")
    assert analyse(typed).model is model


def test_one_bend_is_found_among_many_predictors():
    rng = np.random.default_rng(0)
    columns = {f"x{n}": rng.normal(size=400) for n in range(50)}
    y = sum(columns.values()) + columns["x31"] ** 2 / 2 + rng.normal(size=400)
    notices = fitted(columns | {"y": y}, "y ~ " + " + ".join(columns)).notices
    assert any("curve along x31" in notice.text for notice in notices)
