"""Logistic, Poisson and negative binomial regression, against statsmodels and scikit-learn."""

import runpy
import shlex

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from sklearn import metrics

import leastwise
from model.descent.race import Course
from model.export.command import command
from model.export.python import module
from model.export.spreadsheet import formula
from model.fitting.splits import folds_of
from model.views.descent import DescentOptions
from tests.model.test_exports import recalculated

TERMS = "x*g + z"


def visits(n=240, seed=3):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": rng.normal(size=n),
            "z": rng.normal(size=n),
            "g": rng.choice(list("abc"), n),
            "years": rng.uniform(0.5, 6, n),
            "tries": rng.integers(1, 30, n),
        }
    )
    eta = 0.4 + 0.5 * frame.x - 0.4 * (frame.g == "b")
    chances, means = 1 / (1 + np.exp(-eta)), np.exp(eta) * frame.years
    return frame.assign(
        count=rng.poisson(means),
        wide=rng.poisson(means * rng.gamma(2, 0.5, n)),
        wins=rng.binomial(frame.tries, chances),
        won=rng.binomial(1, chances),
    )


ASKED = {
    "poisson": ("count", {"method": "poisson", "exposure": "years"}),
    "negative binomial": ("wide", {"method": "negative-binomial", "exposure": "years"}),
    "trials": ("wins", {"method": "logistic", "trials": "tries"}),
    "two classes": ("won", {"method": "logistic"}),
}
each_family = pytest.mark.parametrize("kind", ASKED)


def ours(kind, frame, terms=TERMS, **more):
    response, options = ASKED[kind]
    return leastwise.fit(frame, f"{response} ~ {terms}", **options, **more)


def theirs(kind, frame, terms=TERMS, theta=None):
    if "logistic" in ASKED[kind][1].values():
        left = "wins + I(tries - wins)" if kind == "trials" else "won"
        return smf.glm(f"{left} ~ {terms}", frame, family=sm.families.Binomial()).fit(tol=1e-13)
    family = sm.families.NegativeBinomial(alpha=1 / theta) if theta else sm.families.Poisson()
    model = smf.glm(f"{ASKED[kind][0]} ~ {terms}", frame, family=family, exposure=frame.years)
    return model.fit(tol=1e-13)


def codes(fitted):
    return {notice.code for notice in fitted._result.notices}


@each_family
def test_estimates_ratios_and_statistics(kind):
    found = ours(kind, frame := visits(), "x + z")
    theta = found.metrics.get("theta")
    peer, terms = theirs(kind, frame, "x + z", theta), found.terms.to_numpy()
    assert (
        approx(np.array([peer.params, peer.bse, peer.tvalues, peer.pvalues]), rel=1e-5)
        == terms[:, :4].T
    )
    assert terms[:, -3:] == approx(np.exp(np.c_[peer.params, peer.conf_int()]), rel=1e-6)
    null, count = theirs(kind, frame, "1", theta).deviance, 3 + bool(theta)
    expected = {
        "deviance": peer.deviance,
        "null_deviance": null,
        "pseudo_r2": 1 - peer.deviance / null,
        "log_likelihood": peer.llf,
        "aic": 2 * count - 2 * peer.llf,
        "bic": count * np.log(len(frame)) - 2 * peer.llf,
    }
    assert {key: found.metrics[key] for key in expected} == approx(expected)
    assert found.predict(frame)["value"].to_numpy() == approx(peer.fittedvalues, rel=1e-6)
    assert f"{np.exp(peer.params['x']):.3g} times" in found._result.sentence
    ratio, (low, high) = found._result.brief[0].rows[1][1]
    assert [ratio, low, high] == approx(terms[1, -3:])


def test_theta_is_the_likeliest():
    frame = visits()
    peer = smf.negativebinomial("wide ~ x", frame, exposure=frame.years).fit(
        disp=0, method="newton", tol=1e-12
    )
    assert ours("negative binomial", frame, "x").metrics["theta"] == approx(
        1 / peer.params["alpha"]
    )


@each_family
def test_each_term_is_tested_after_all_that_do_not_contain_it(kind):
    found = ours(kind, frame := visits())
    pairs = {
        "x": ("g + z", "x + g + z"),
        "g": ("x + z", "x + g + z"),
        "z": ("x*g", TERMS),
        "x:g": ("x + g + z", TERMS),
    }
    assert {row["name"] for row in found.details["anova"]} == set(pairs)
    for row in found.details["anova"]:
        less, more = (
            theirs(kind, frame, t, found.metrics.get("theta")) for t in pairs[row["name"]]
        )
        fall, df = less.deviance - more.deviance, less.df_resid - more.df_resid
        assert [row["df"], row["chi_squared"], row["p_value"]] == approx(
            [df, fall, stats.chi2.sf(fall, df)], rel=1e-5
        )


@each_family
def test_every_export_and_the_descent_agree(kind, tmp_path, result, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (frame := visits()).to_csv("t.csv", index=False)
    found = ours(kind, "t.csv")
    analysis, expected = found._result, found.predict(frame)["value"]
    found.save("m.json")
    assert leastwise.load("m.json").predict(frame)["value"].tolist() == approx(expected.tolist())
    row = frame.loc[7, analysis.spec.predictors].tolist()
    (tmp_path / "m.py").write_text(module(analysis.model), "utf-8")
    assert runpy.run_path("m.py")["predict"](*row) == approx(expected[7])
    assert recalculated(formula(analysis.model), row) == approx(expected[7])
    assert result(*shlex.split(command(analysis))[1:])["metrics"] == approx(found.metrics)
    run = Course(analysis).race((DescentOptions(),)).runs[0]
    gaps = run.frame(run.last_step).model.plain_coefficients - found.terms["estimate"]
    assert run.status == "converged" and (gaps / found.terms["std_error"]).abs().max() < 0.1


@pytest.mark.parametrize(("kind", "over"), [("poisson", "years"), ("trials", "tries")])
def test_the_canvas_shows_rates(kind, over):
    view, response = ours(kind, frame := visits(), "x")._result.view, ASKED[kind][0]
    assert view.y_axis.title.replace(" ", "") == f"{response}/{over}" and not view.y_axis.column
    assert view.points.y == approx(frame[response] / frame[over])
    peer = theirs(kind, frame, "x")
    rates = peer.family.link.inverse(peer.params["Intercept"] + peer.params["x"] * np.arange(2.0))
    assert view.curve(np.arange(2.0), 0) == approx(rates)
    low, high = view.band(np.arange(2.0), 0)[0]
    assert (low < rates).all() and (rates < high).all()


def test_logistic_regression_is_judged_on_rows_that_it_never_saw():
    found = ours("two classes", frame := visits(), "x + g", folds=4, threshold=0.6)
    folds, chances = folds_of(len(frame), 4, 0), np.empty(len(frame))
    for fold in range(4):
        peer = theirs("two classes", frame[folds != fold], "x + g")
        chances[folds == fold] = peer.predict(frame[folds == fold])
    assert found.details["cross_validation"] == approx(
        {
            "n": len(frame),
            "roc_area": metrics.roc_auc_score(frame.won, chances),
            "log_loss": metrics.log_loss(frame.won, chances),
            "accuracy": metrics.accuracy_score(frame.won, chances > 0.6),
        }
    )
    counts = [list(map(int, row)) for _name, row in found._result.judged.confusion(0.6).rows]
    assert counts == metrics.confusion_matrix(frame.won, chances > 0.6).tolist()
    given = found.predict(frame)
    assert (given["class"] == (given["value"] > 0.6)).all()


def test_tied_chances_count_half_in_the_roc_area():
    found = ours("two classes", frame := visits(), "g")._result
    shares = frame.groupby("g").won.transform("mean")
    assert found.judged.roc.areas["roc_area"] == approx(metrics.roc_auc_score(frame.won, shares))


def test_overdispersion_is_named_with_its_remedy_and_seldom_imagined():
    frame = visits()
    wide = leastwise.fit(frame, "wide ~ x + g", method="poisson", exposure="years")._result
    peer = smf.glm("wide ~ x + g", frame, family=sm.families.Poisson(), exposure=frame.years).fit()
    (notice,) = (each for each in wide.notices if each.code == "overdispersed")
    assert f"{peer.pearson_chi2 / peer.df_resid:.2g} times" in notice.text
    assert notice.remedy.changes == {"key": "negative-binomial"}
    alarms = ("overdispersed" in codes(ours("poisson", visits(60, s), "x + g")) for s in range(30))
    assert sum(alarms) <= 1


def test_counts_that_spread_too_little_give_the_poisson_fit():
    frame = pd.DataFrame({"x": np.arange(12.0), "y": [3, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 9]})
    plain, wide = (
        leastwise.fit(frame, "y ~ x", method=m) for m in ("poisson", "negative-binomial")
    )
    assert "as-poisson" in codes(wide)
    assert wide.terms.to_numpy()[:, :2] == approx(plain.terms.to_numpy()[:, :2], rel=1e-4)


@pytest.mark.parametrize("method", ["poisson", "negative-binomial"])
def test_a_level_of_zeros_has_no_estimate(method):
    frame = visits().assign(wide=lambda t: t.wide * (t.g != "c"))
    found = leastwise.fit(frame, "wide ~ x + g", method=method)
    assert "separated" in codes(found) and found.terms["estimate"].isna().tolist() == [0, 0, 0, 1]
    with pytest.raises(leastwise.Refusal, match="no finite estimate"):
        leastwise.fit(frame, "wide ~ x + g", method=method, means="g")


def test_a_count_models_means_are_rates_and_its_differences_their_logarithms():
    found = ours("poisson", frame := visits(), "g", means="g").details
    sums = frame.groupby("g")[["count", "years"]].sum()
    rates = (sums["count"] / sums["years"]).to_numpy()
    assert [row["estimate"] for row in found["means"]] == approx(rates)
    assert [row["ci_high"] for row in found["means"]] == approx(
        rates * np.exp(1.959964 / sums["count"] ** 0.5)
    )
    assert found["contrasts"][0]["estimate"] == approx(np.log(rates[1] / rates[0]))


@pytest.mark.parametrize(
    ("kind", "column", "value", "said"),
    [
        ("poisson", "count", -1, "count must be a count, .* but is −1 in row 5"),
        ("negative binomial", "wide", 2.5, "but is 2.5 in row 5"),
        ("poisson", "years", -2, "years can't be negative, but it is in row 5"),
        ("trials", "wins", 99, "Row 5 has more wins than tries"),
        ("trials", "tries", 40.5, "tries must be a count"),
    ],
)
def test_what_is_no_count_is_refused_by_its_row(kind, column, value, said):
    frame = visits().astype({column: float})
    frame.loc[4, column] = value
    with pytest.raises(leastwise.Refusal, match=said):
        ours(kind, frame)


def test_a_huge_ratio_is_shown_roughly():
    found = ours("two classes", visits().assign(x=lambda t: t.x / 100), "x")
    value, ends = found._result.brief[0].rows[1][1]
    assert float(value) == approx(found.terms["odds_ratio"]["x"], rel=0.05) and len(ends) < 18


def test_the_exported_module_names_the_event_whose_chance_it_gives(tmp_path):
    frame = visits().assign(won=lambda t: t.won.map({0: "no", 1: "yes"}))
    (path := tmp_path / "m.py").write_text(
        module(ours("two classes", frame, "g")._result.model), "utf-8"
    )
    names = runpy.run_path(str(path))
    assert names["EVENT"] == "won = yes"
    assert names["predict"]("a") == approx((frame.won[frame.g == "a"] == "yes").mean())
