"""Weights, missing intercepts and held-out rows under the less usual methods."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from scipy.optimize import brentq
from sklearn.linear_model import Ridge

from model.core.notices import Refusal
from model.document import edits
from model.results.analysing import analyse
from model.results.comparison import coefficients, compare
from tests.shown.asking import Grid
from tests.shown.results import analysed, notice, seen, sheets
from tests.shown.samples import p_text, sig
from tests.shown.wording import apart, with_p


@pytest.mark.parametrize("formula", ["gain ~ dose", "gain ~ 0 + dose"])
def test_a_weighted_huber_fit_is_that_of_the_rows_times_their_root_weights(trial, formula):
    trial.loc[[3, 8], "gain"] += 25
    design, roots = smf.ols(formula, trial).exog, trial.w.to_numpy() ** 0.5
    theirs = sm.RLM(trial.gain * roots, design * roots[:, None]).fit(tol=1e-12, maxiter=200)
    ours = analysed(trial, formula, method="huber", weights="w")
    assert [term.estimate for term in ours.terms] == approx(list(theirs.params), rel=1e-5)


def test_an_unpenalised_ridge_through_the_origin_is_least_squares(trial):
    ours = analysed(trial, "gain ~ 0 + dose + heat", method="ridge", penalty=0)
    theirs = smf.ols("gain ~ 0 + dose + heat", trial).fit()
    assert [term.estimate for term in ours.terms] == approx(list(theirs.params))


def test_a_penalty_needs_three_rows(trial):
    rows = trial[:3]
    ours = analysed(rows, "gain ~ dose", method="ridge", penalty=1)
    theirs = Ridge(3 * rows.dose.var(ddof=0)).fit(rows[["dose"]], rows.gain)
    assert ours.terms[1].estimate == approx(theirs.coef_[0])
    with pytest.raises(Refusal, match="at least 3 rows"):
        analysed(trial[:2], "gain ~ dose", method="ridge")


def test_a_curve_of_my_own_has_its_squares_weighted(trial):
    analysis = analysed(trial, "gain ~ dose", curve="a + b*dose", weights="w")
    mine = analysis.squares_of(analysis.with_values((17, 1.5)))
    assert mine == approx(np.sum(trial.w * (trial.gain - 17 - 1.5 * trial.dose) ** 2))


def test_a_column_that_repeats_another_is_said_to_add_nothing(trial):
    analysis = analysed(trial.assign(twin=2 * trial.dose), "gain ~ dose + twin")
    said = seen(analysis, along="twin").sentence
    assert said == "twin adds nothing to the other terms, so the line along it is flat."


@pytest.mark.parametrize(("option", "column"), [({"test": 0.25}, "Test"), ({"folds": 4}, "CV")])
def test_either_kind_of_unseen_error_alone_stands_beside_the_training_error(trial, option, column):
    assert Grid(analysed(trial, "gain ~ dose", **option).sheets[1]).columns == ["Train", column]


def test_what_cannot_be_held_out_is_counted(trial):
    few = trial[:4]
    said = notice(analysed(few, "gain ~ dose", folds=5), "folds").text
    assert said == "5 folds need at least as many rows, and there are 4."
    assert not notice(analysed(few, "gain ~ dose", folds=4), "folds")
    said = notice(analysed(few, "gain ~ dose", test=0.01), "no-test-rows").text
    assert said == "1% of 4 rows leaves none to test on."
    trial.loc[7, "site"] = "south"
    lone = notice(analysed(trial, "gain ~ dose + site", folds=4), "unseen-level")
    assert lone.text.startswith("1 row has a level or a value") and list(lone.rows) == [7]


def test_an_empty_fit_names_what_emptied_it(trial):
    document = analysed(trial, "gain ~ dose").document
    assert analyse(document.excluding(np.arange(36))).reason.startswith("Every row is excluded")
    above = edits.add_filter(document, "dose", ">", "5", ".")
    both = analyse(edits.add_filter(above, "heat", ">", "20", "."))
    assert notice(both, "filtered").text == "Only rows where dose > 5 and heat > 20 are used."
    none = analyse(edits.add_filter(above, "heat", ">", "99", "."))
    assert none.reason.startswith("No row passes the filter")
    blank = edits.type_cells(above, "gain", np.arange(36), [""] * 36, ".")
    assert analyse(blank).reason.startswith("No row has a usable value for “gain” and “dose”")


def compared(trial, *formulas):
    first, *_ = found = [analysed(trial, formula) for formula in formulas]
    specs = tuple(replace(each.spec, name=f"M{n}") for n, each in enumerate(found))
    return analyse(replace(first.document, specs=specs))


@pytest.mark.parametrize(
    ("other", "scored"), [("sin(gain) ~ heat", True), ("gain ~ heat", False), ("w ~ heat", False)]
)
def test_a_scale_with_no_way_back_is_validated_only_against_the_same_scale(trial, other, scored):
    rows = trial[:10]
    table = Grid(compare(compared(rows, "sin(gain) ~ dose", other))[0])
    misses = smf.ols("np.sin(gain) ~ dose", rows).fit().get_influence().resid_press
    assert table.column("CV MAE")[0] == (approx(np.abs(misses).mean()) if scored else None)
    assert {len(cells) for cells in table.cells} == {len(table.columns)}


def test_a_pinned_model_that_fails_keeps_a_row_of_dashes(trial):
    active = compared(trial, "gain ~ dose", "gain ~ log(dose)", "gain ~ heat")
    assert not coefficients(analysed(trial, "gain ~ dose"))
    specs = active.document.specs
    broken = (specs[0], specs[1].changed(without=tuple(range(36))), specs[2])
    active = analyse(replace(active.document, specs=broken))
    table = Grid(compare(active)[0])
    assert table.cells[1] == [None] * 8 and table.column("Rows") == [36, None, 36]
    assert Grid(coefficients(active)).columns == ["M0", "M2"]


@pytest.mark.parametrize("p", [0.0048, 0.0052])
@pytest.mark.parametrize("power", [2, 3])
def test_among_few_rows_a_bend_is_judged_by_its_own_t_test(p, power):
    x = np.linspace(-50, 50, 8)
    found = notice(
        analysed(pd.DataFrame({"x": x, "y": x + with_p(p, x**power, x)}), "y ~ x"), "curvature"
    )
    assert (found and found.remedy.label) == (f"Try degree {power}" if p < 0.005 else None)


@pytest.mark.parametrize("side", [0.99, 1.01])
def test_among_few_rows_an_overlap_must_also_be_more_than_chance(side):
    rng, rows = np.random.default_rng(0), 6
    a, b, c, y = rng.normal(size=(4, rows))
    # Half of one chance in a hundred, shared by three columns, each against the two others.
    vif = side * (1 + stats.f.isf(0.005 / 3, 2, rows - 3) * 2 / (rows - 3))
    b = apart(b, a)
    twin = ((vif - 1) / 2) ** 0.5 * (apart(a) + b) + apart(c, a, b)
    frame = pd.DataFrame({"a": a, "b": b, "twin": twin, "y": y})
    found = notice(analysed(frame, "y ~ a + b + twin"), "collinearity")
    assert bool(found) == (side > 1)
    assert not found or found.text.startswith(f"a, b and twin overlap (VIF up to {sig(vif, 3)})")


def test_a_term_is_tested_after_all_but_the_powers_and_crossings_that_hold_it(trial):
    table = sheets(analysed(trial, "gain ~ dose * heat + dose^2"))["ANOVA (type II)"]

    def left(terms):
        return smf.ols(f"gain ~ {terms}", trial).fit().ssr

    assert table.row("dose")["SS"] == approx(left("heat") - left("heat + dose"))
    curve = "dose + I(dose**2)"
    assert table.row("heat")["SS"] == approx(left(curve) - left(f"{curve} + heat"))


@pytest.mark.parametrize("side", [0.95, 1.05])
def test_among_few_rows_a_deciding_row_must_also_be_an_outlier(side):
    x = np.array([0, 1, 2, 3, 4, 7.0])

    def frame(by):
        return pd.DataFrame({"x": x, "y": x + np.array([0.1, -0.2, 0.2, -0.1, 0.05, by])})

    def excess(by):
        """The rows share one chance in forty by their leverage."""
        theirs = smf.ols("y ~ x", frame(by)).fit()
        share = theirs.get_influence().hat_matrix_diag[5] / 2
        return theirs.outlier_test().unadj_p[5] - side * share / 40

    found = notice(analysed(frame(brentq(excess, 0.1, 9, xtol=1e-3)), "y ~ x"), "deciding-point")
    assert (found and list(found.rows)) == ([5] if side < 1 else None)


def test_a_column_that_overlaps_little_is_not_named_with_those_that_do(trial):
    trial["twin"] = 5 * apart(trial.dose) + apart(trial.noise, trial.dose)
    found = notice(analysed(trial, "gain ~ dose + twin + w"), "collinearity")
    assert found.text.startswith("dose and twin overlap") and found.remedy.label == "Drop twin"


def test_models_are_validated_on_the_rows_that_all_of_them_can_predict(trial):
    rows = trial[:10].assign(site=["east", "west"] * 4 + ["east", "south"])
    table, word = compare(compared(rows, "gain ~ dose", "gain ~ site"))
    misses = smf.ols("gain ~ dose", rows).fit().get_influence().resid_press[:9]
    assert Grid(table).column("CV MAE on 9")[0] == approx(np.abs(misses).mean())
    assert word.startswith("Every model is cross-validated on the 9 rows")


def test_a_withheld_score_gives_its_reason_as_a_sentence(trial):
    table = compare(compared(trial, "gain ~ dose", "log(gain) ~ dose"))[0]
    assert table.rows[0][1][2].reason == (
        "The models differ in their response's scale, so this can't be compared."
    )


def test_a_curves_sentence_ends_with_what_is_held(trial):
    analysis = analysed(trial.assign(heat=np.resize([1, 3], 36)), y="gain", curve="a*dose + b*heat")
    assert analysis.sentence == "Within the data, gain rises as dose grows, with heat held at 2."


def test_a_lone_square_is_a_curve_and_a_needless_cube_is_set_against_it():
    x = np.linspace(1, 5, 20)
    frame = pd.DataFrame({"x": x, "y": x**2 + with_p(0.4, x**3, x**2) / 10})
    assert analysed(frame, "y ~ x^2").sentence.endswith("is a curve, so it has no single slope.")
    said = analysed(frame, "y ~ x^2 + x^3").sentence
    assert said.endswith(f"can't tell it from one in x^2 alone ({p_text(0.4)}).")


@pytest.mark.parametrize("bend", [0, 0.05])
def test_a_bend_is_found_in_a_sample_of_many_rows(bend):
    x = np.linspace(-5, 5, 30_000)
    y = 100 + 9 * x + bend * x**2 + np.random.default_rng(0).normal(size=len(x))
    found = notice(analysed(pd.DataFrame({"x": x, "y": y}), "y ~ x"), "curvature")
    assert bool(found) == bool(bend)
