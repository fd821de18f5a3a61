"""What a logistic regression shows."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

from tests.shown.asking import bands, grid, grids, heights, points, titles
from tests.shown.notation import last_line, worked_out
from tests.shown.samples import near, sig

LOGISTIC = "--method", "logistic"


def logit(right, frame):
    frame = frame.assign(y=(frame.cured == "yes") * 1.0)
    return smf.glm(f"y ~ {right}", frame, family=sm.families.Binomial()).fit(tol=1e-13)


def scores(frame):
    theirs = smf.logit("y ~ dose + heat", frame.assign(y=(frame.cured == "yes") * 1)).fit(disp=0)
    return theirs, {
        ("Deviance", "deviance"): -2 * theirs.llf,
        ("Null deviance", "null_deviance"): -2 * theirs.llnull,
        ("Pseudo-R²", "pseudo_r2"): theirs.prsquared,
        ("AIC", "aic"): theirs.aic,
        ("BIC", "bic"): theirs.bic,
        ("Accuracy", "accuracy"): theirs.pred_table().trace() / len(frame),
        ("Log-likelihood", "log_likelihood"): theirs.llf,
        ("p of the model", "lr_p_value"): theirs.llr_pvalue,
    }


def test_every_score_is_under_its_label_and_key_and_is_what_its_formula_says(fit, trial):
    ours, (theirs, expected) = fit(trial, "cured ~ dose + heat", *LOGISTIC), scores(trial)
    table = ours.sheet("Fit")
    assert table.values == approx({label: v for (label, _), v in expected.items()}, rel=1e-5)
    assert ours.json["metrics"] == approx({key: v for (_, key), v in expected.items()}, rel=1e-5)
    chances = theirs.predict()
    names = {label.lower(): value for label, value in table.values.items()} | {
        "n": len(trial),
        "p": 3,
        "perfect log-likelihood": 0,
        "chance of each row's own value": np.where(trial.cured == "yes", chances, 1 - chances),
    }
    for label in set(table.labels) - {"Null deviance", "Accuracy"}:
        assert worked_out(last_line(table.tips[label]), names) == approx(table.values[label])
    assert "no predictors" in table.tips["Null deviance"] and "the lower" in table.tips["AIC"]
    assert "more than half" in table.tips["Accuracy"]
    assert ours.figure.title.endswith(f"{expected['Accuracy', 'accuracy']:.0%} right")
    assert ours.notices["modelled"] == "The model gives the chance that cured = yes, as against no."
    assert ours.json["modelled"] == "yes"


def test_the_terms_have_z_normal_intervals_and_odds_ratios(fit, trial):
    ours, theirs = fit(trial, "cured ~ dose + heat", *LOGISTIC), logit("dose + heat", trial)
    table = ours.sheet("Terms")
    for (label, key), values in {
        ("Estimate", "estimate"): theirs.params,
        ("Std. error", "std_error"): theirs.bse,
        ("z", "statistic"): theirs.tvalues,
        ("p", "p_value"): theirs.pvalues,
        ("95% low", "ci_low"): theirs.conf_int()[0],
        ("95% high", "ci_high"): theirs.conf_int()[1],
        ("Odds ratio", "odds_ratio"): np.exp(theirs.params),
    }.items():
        assert table.column(label) == approx(list(values), rel=1e-5)
        assert [term[key] for term in ours.json["terms"]] == table.column(label)
    names = {label.lower(): value for label, value in table.row("dose").items()}
    for label in ("z", "Odds ratio"):
        assert worked_out(last_line(table.tips[label]), names) == approx(names[label.lower()])
    left, right = ours.json["equation"].rsplit(" = ", 1)
    assert left == "log odds(cured = yes)"
    assert expit(worked_out(right, {n: trial[n].to_numpy() for n in ("dose", "heat")})) == approx(
        theirs.predict(), abs=0.006
    )


def test_the_terms_tooltips_speak_of_z_as_the_table_does(fit, trial):
    tips = fit(trial, "cured ~ dose", *LOGISTIC).sheet("Terms").tips
    assert (
        "S ×" not in tips["Std. error"] and "|t|" not in tips["p"] and "t*" not in tips["95% low"]
    )


def test_the_sentence_gives_the_odds_ratio_the_right_way_up(fit, trial):
    def said(frame, right):
        return fit(frame, f"cured ~ {right}", *LOGISTIC).json["sentence"]

    ratio = np.exp(logit("dose + heat", trial).params["dose"])
    assert said(trial, "dose + heat") == (
        f"Each extra unit of dose goes with {sig(ratio, 3)} times the odds of cured = yes, with"
        f" heat held at {sig(trial.heat.mean(), 3)}."
    )
    # The odds are 2 to 4 on the placebo, and 6 to 2 when treated.
    cured = ["yes"] * 2 + ["no"] * 4 + ["yes"] * 6 + ["no"] * 2
    arms = pd.DataFrame({"arm": ["placebo"] * 6 + ["treated"] * 8, "cured": cured})
    assert said(arms, "arm") == (
        "Against placebo, arm = treated goes with 6 times the odds of cured = yes, but these data"
        " can't tell that from no change."
    )
    assert "no single odds ratio" in said(trial, "dose * heat")


def test_the_curve_its_band_and_a_prediction_are_statsmodels(app, fit, trial):
    fit(trial, "cured ~ dose", *LOGISTIC).show(app)
    theirs, at = logit("dose", trial), np.array([2.0, 5.5, 9.0])
    chance, _, low, high = (
        theirs.get_prediction(pd.DataFrame({"dose": at})).summary_frame().to_numpy().T
    )
    app.do("bands")
    figure = app.canvas.figure
    assert titles(figure) == ("dose", "chance of cured = yes")
    assert list(points(figure).y) == list(trial.cured == "yes")
    assert heights(figure, at)[0] == approx(chance)
    ((inner, outer),) = bands(figure, at)
    assert inner == approx(np.array([low, high]), rel=1e-5) and np.isnan(outer).all()
    ratio, ends = grid(app.sheets[0]).row("dose").values()
    assert [ratio, *ends] == approx(np.exp([theirs.params["dose"], *theirs.conf_int().loc["dose"]]))
    assert app.metrics["AIC"] == sig(theirs.aic) and app.metrics["Deviance"] == sig(theirs.deviance)
    tab = app.tab("Predict")
    for place, dose in enumerate(at):
        app.enter(tab.fields["dose"], str(dose))
        assert grids(tab.answers)[0].values == near(
            {
                "cured": "yes" if chance[place] > 0.5 else "no",
                "chance of yes": chance[place],
                "    95% from": low[place],
                "    to": high[place],
            },
            rel=1e-5,
        )


def test_a_saved_model_gives_each_row_its_chance_and_class(fit, result, saved, trial, tmp_path):
    fit(trial, "cured ~ dose", *LOGISTIC, "--save", tmp_path / "m.json")
    found, chances = result("predict", tmp_path / "m.json", saved(trial)), logit("dose", trial).mu
    classes = np.where(chances > 0.5, "yes", "no")
    assert [row["value"] for row in found["predictions"]] == approx(chances)
    assert [row["class"] for row in found["predictions"]] == list(classes)
    assert found["metrics"] == approx({"accuracy": np.mean(classes == trial.cured)})


def test_accuracy_counts_a_row_by_whether_its_chance_is_over_a_half(fit):
    # Six in ten are cured when treated, and four in ten on the placebo.
    cured = ["yes"] * 4 + ["no"] * 6 + ["yes"] * 6 + ["no"] * 4
    arms = pd.DataFrame({"arm": ["placebo"] * 10 + ["treated"] * 10, "cured": cured})
    assert fit(arms, "cured ~ arm", *LOGISTIC).sheet("Fit").values["Accuracy"] == approx(0.6)
