"""Splines, levels, means, robust errors and filled gaps, against statsmodels and worked answers."""

import json
import runpy
import shlex
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats
from statsmodels.stats.anova import anova_lm

import leastwise
from model.document import edits
from model.document.modelling import with_date_part
from model.export.command import command
from model.export.methods import methods
from model.export.python import module
from model.export.spreadsheet import formula
from model.files.project import load_project, save_project
from model.fitting.formula import with_formula
from model.fitting.splits import folds_of
from model.methods.starting import explaining, unguessed
from model.results.analysing import analyse
from model.results.comparison import compare
from model.results.effects import effects_of
from model.results.overview import costs_of_dropping
from model.results.prediction import predict, with_computed
from model.views.display import Display
from tests.model.test_exports import recalculated
from tests.shown.results import notice


def plots(n=120, seed=5):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": rng.uniform(0, 10, n),
            "z": rng.normal(size=n),
            "dose": rng.choice(["mix 5", "mix 15", "mix 100"], n),
            "soil": rng.choice(["clay", "sand"], n, p=[0.7, 0.3]),
            "day": pd.date_range("2021-11-03 05:00", periods=n, freq="53h"),
        }
    )
    rise = np.sin(frame.x / 2) * 3 + (frame.dose == "mix 15") * frame.x / 4 + (frame.soil == "sand")
    return frame.assign(y=8 + rise + rng.normal(size=n))


def spline_columns(x, knots):
    """The textbook's truncated cubes, which span the same curves."""

    def cube(knot):
        return (np.maximum(x - knot, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3) / (
            knots[-1] - knot
        )

    return np.column_stack([np.ones(len(x)), x, *(cube(k) - cube(knots[-2]) for k in knots[:-2])])


def test_a_spline_is_natural_with_knots_at_quantiles_and_is_one_term():
    found, new = leastwise.fit(frame := plots(), "y ~ spline(x, 4)"), np.linspace(-4, 14, 30)
    knots = np.quantile(frame.x, np.linspace(0, 1, 5))
    weights = np.linalg.lstsq(spline_columns(frame.x, knots), frame.y)[0]
    with pytest.warns(UserWarning):
        assert found.predict({"x": new})["value"].tolist() == approx(
            spline_columns(new, knots) @ weights
        )
    assert next((row["name"], row["df"]) for row in found.details["anova"]) == ("spline(x, 4)", 4)
    with pytest.raises(
        leastwise.Refusal, match="needs more than 4 different values, and “x” has 4"
    ):
        leastwise.fit(frame.assign(x=np.arange(120) % 4), "y ~ spline(x, 4)")


@pytest.mark.parametrize(
    "terms",
    [
        "spline(x, 5)*soil",
        "I(x >= 4) + if(z < 0, x, 2)",
        "C(month(day)) + weekday(day) + hour(day) + year(day)",
    ],
)
def test_new_kinds_of_term_survive_every_export(terms, tmp_path, result, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (frame := plots()).to_csv("t.csv", index=False)
    found = leastwise.fit("t.csv", f"y ~ {terms}")
    expected, model = found.predict(frame)["value"], found._result.model
    found.save("m.json")
    assert leastwise.load("m.json").predict(frame)["value"].tolist() == approx(expected.tolist())
    Path("m.py").write_text(module(model), "utf-8")
    exported, rows = (
        runpy.run_path("m.py")["predict"],
        frame[model.spec.predictors].to_numpy(object),
    )
    assert [exported(*row) for row in rows] == approx(expected.tolist())
    cells = [
        (v - pd.Timestamp("1899-12-30")) / pd.Timedelta("1D") if isinstance(v, pd.Timestamp) else v
        for v in rows[9]
    ]
    assert recalculated(formula(model), cells) == approx(expected[9])
    assert result(*shlex.split(command(found._result))[1:])["metrics"] == approx(found.metrics)


def test_comparisons_and_parts_of_dates_are_missing_where_their_input_is():
    frame = plots(9)
    frame.loc[2, ["x", "day"]] = None
    document, x, day = leastwise.fit(frame, "y ~ z")._result.document, frame.x, frame.day.dt
    for text, expected in {
        "x < 5": (x < 5).where(x.notna()),
        "if(x >= 5, z, -1)": frame.z.where(x >= 5, -1).where(x.notna()),
        "day > 2021-11-10": (frame.day > "2021-11-10").where(x.notna()),
        "year(day)": day.year,
        "month(day)": day.month,
        "weekday(day)": day.day_of_week + 1,
        "hour(day)": day.hour,
    }.items():
        values = edits.compute_column(document, "new", text).table.values("new")
        assert values == approx(expected.to_numpy(float), nan_ok=True), text
    with pytest.raises(leastwise.Refusal, match="only numbers and dates can be compared"):
        edits.compute_column(document, "new", 'soil == "clay"')


def test_levels_sort_as_people_would_unless_a_reference_is_chosen(tmp_path, result, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (frame := plots()).to_csv("t.csv", index=False)
    assert list(leastwise.fit(frame, "y ~ dose").terms.index[1:]) == [
        "dose[mix 15]",
        "dose[mix 100]",
    ]
    found, means = (
        leastwise.fit("t.csv", "y ~ dose", reference={"dose": "mix 100"}),
        frame.groupby("dose").y.mean(),
    )
    expected = [means["mix 100"], *(means[["mix 5", "mix 15"]] - means["mix 100"])]
    assert found.terms["estimate"].tolist() == approx(expected)
    assert found._result.view.x_axis.levels == ("mix 100", "mix 5", "mix 15")
    again = result(*shlex.split(command(found._result))[1:])
    assert [term["estimate"] for term in again["terms"]] == approx(expected)
    with pytest.raises(
        leastwise.Refusal, match="no level “mix 7”; it has mix 5, mix 15 and mix 100"
    ):
        leastwise.fit(frame, "y ~ dose", reference={"dose": "mix 7"})


def test_a_version_1_project_keeps_its_reference(tmp_path):
    save_project(
        new := tmp_path / "new.leastwise",
        leastwise.fit(plots(), "y ~ dose")._result.document,
        Display(),
    )
    with zipfile.ZipFile(new) as saved, zipfile.ZipFile(tmp_path / "old.leastwise", "w") as old:
        for name in saved.namelist():
            content = saved.read(name)
            if name.endswith(".json"):
                whole = json.loads(content) | {"version": 1}
                whole["models"] = [{"response": "y", "terms": whole["models"][0]["terms"]}]
                content = json.dumps(whole)
            old.writestr(name, content)
    document = load_project(tmp_path / "old.leastwise")[0]
    save_project(new, document, Display())
    for each in (document, load_project(new)[0]):
        assert analyse(each).model.estimated[1:] == ["dose[mix 15]", "dose[mix 5]"]


def test_tukeys_differences():
    found = leastwise.fit(frame := plots(), "y ~ dose", means="dose").details["contrasts"]
    peer = stats.tukey_hsd(
        *(frame.y[frame.dose == level] for level in ("mix 5", "mix 15", "mix 100"))
    )
    ends = peer.confidence_interval()
    assert [row["name"] for row in found] == [
        "mix 15 - mix 5",
        "mix 100 - mix 5",
        "mix 100 - mix 15",
    ]
    for row, pair in zip(found, [(1, 0), (2, 0), (2, 1)], strict=True):
        expected = [each[pair] for each in (peer.statistic, ends.low, ends.high, peer.pvalue)]
        assert [row[key] for key in ("estimate", "ci_low", "ci_high", "p_value")] == approx(
            expected, rel=1e-4
        )


def test_adjusted_means_weight_other_categories_equally_and_slopes_are_each_groups():
    found = leastwise.fit(frame := plots(), "y ~ dose*x + dose*soil", means="dose").details
    peer = smf.ols("y ~ dose*x + dose*soil", frame).fit()
    for mean, slope in zip(found["means"], found["slopes"]["x"], strict=True):
        grid = pd.DataFrame({"dose": mean["name"], "x": frame.x.mean(), "soil": ["clay", "sand"]})
        low, high = (
            np.asarray(peer._transform_predict_exog(g)[0])
            for g in (grid, grid.assign(x=grid.x + 1))
        )
        for row, contrast in ((mean, low.mean(axis=0)), (slope, (high - low).mean(axis=0))):
            test = peer.t_test(contrast)
            expected = [test.effect.item(), test.sd.item(), *test.conf_int()[0]]
            assert list(row.values())[1:] == approx(expected, rel=1e-6)


def test_a_mean_over_a_combination_without_rows_is_withheld():
    frame = plots().query("not (dose == 'mix 15' and soil == 'sand')")
    found = leastwise.fit(frame, "y ~ dose*soil", means="dose").details
    cells = frame.groupby(["dose", "soil"]).y.mean()
    expected = [approx(cells["mix 5"].mean()), None, approx(cells["mix 100"].mean())]
    assert [row["estimate"] for row in found["means"]] == expected
    assert [row["p_value"] is None for row in found["contrasts"]] == [True, False, True]


def test_clustered_and_newey_west_errors():
    frame = plots().assign(field=np.arange(120) % 20)
    model = smf.ols("y ~ x + z", frame)
    peers = {
        "cluster": ({"cluster": "field"}, {"groups": frame.field}),
        "HAC": ({"errors": "newey-west", "lags": 4}, {"maxlags": 4, "use_correction": True}),
    }
    for kind, (options, settings) in peers.items():
        peer, found = (
            model.fit(cov_type=kind, cov_kwds=settings, use_t=True),
            leastwise.fit(frame, "y ~ x + z", **options),
        )
        expected = np.c_[peer.bse, peer.pvalues, peer.conf_int()]
        assert found.terms[["std_error", "p_value", "ci_low", "ci_high"]].to_numpy() == approx(
            expected
        )
        assert found.metrics["f"] == approx(peer.fvalue)
    with pytest.raises(leastwise.Refusal, match="cluster"):
        leastwise.fit(frame.assign(field=1), "y ~ x", cluster="field")


def test_residuals_that_follow_each_other_are_named_only_along_a_clock():
    rng, drift = np.random.default_rng(2), [0.0]
    for shock in rng.normal(size=299):
        drift.append(0.8 * drift[-1] + shock)
    frame = plots(300).assign(y=lambda t: t.z + drift)
    said = notice(leastwise.fit(frame, "y ~ z")._result, "serial")
    assert "Along day" in said.text and said.remedy.changes == {"errors": "newey-west"}
    merely_sorted = plots(300).drop(columns="day").sort_values("y")
    assert not notice(leastwise.fit(merely_sorted, "y ~ z")._result, "serial")
    tested = leastwise.fit(frame[::-1], "y ~ z", test=0.2, test_last=True)._result.test
    assert tested.ids.tolist() == list(range(60))


def test_remedies_fit_the_case():
    rng, group = np.random.default_rng(0), np.arange(150) % 3
    x = 3.0 * group + rng.normal(size=150)
    frame = pd.DataFrame(
        {"x": x, "g": np.array(list("abc"))[group], "y": 9 * group - x + rng.normal(size=150)}
    )
    first = leastwise.fit(frame, "y ~ x")._result.notices[0]
    assert (first.text, first.remedy.label) == (
        "Within each g, the slope along x goes the other way.",
        "Add g",
    )
    first = leastwise.fit(frame.assign(y=(frame.y > 6) * 1), "y ~ x")._result.notices[0]
    assert first.remedy.changes == {"key": "logistic"}


def test_gaps_are_filled_inside_each_fold_and_errors_are_withheld(tmp_path):
    frame = plots()
    frame.loc[::7, "x"], frame.loc[::11, "soil"] = None, None
    found, folds = leastwise.fit(frame, "y ~ x + soil", fill=True, folds=3), folds_of(120, 3, 0)

    def predicted(learnt, new):
        fills = {"x": learnt.x.median(), "soil": "gap"}
        return smf.ols("y ~ x + soil", learnt.fillna(fills)).fit().predict(new.fillna(fills))

    held = pd.concat(predicted(frame[folds != k], frame[folds == k]) for k in range(3))
    assert found.details["cross_validation"]["mse"] == approx(((held - frame.y) ** 2).mean())
    assert (
        found.terms["std_error"].isna().all()
        and "18 of x with" in notice(found._result, "filled").text
    )
    found.save(tmp_path / "m.json")
    again = leastwise.load(tmp_path / "m.json").predict(frame)["value"]
    assert again.tolist() == approx(predicted(frame, frame).tolist())
    (tmp_path / "m.py").write_text(module(found._result.model), "utf-8")
    assert runpy.run_path(str(tmp_path / "m.py"))["predict"](None, None) == approx(again[0])


def test_a_category_of_many_levels_is_fitted_by_its_sums():
    frame = plots(3000).assign(
        shop=lambda t: "s" + (t.index * 7 % 210).astype(str), w=lambda t: 1 + t.x
    )
    found = leastwise.fit(frame, "y ~ x + z + shop", weights="w")
    peer = smf.wls("y ~ x + z + shop", frame, weights=frame.w).fit()
    names = [name.replace("[", "[T.") for name in found.terms.index]
    assert found.terms[["estimate", "std_error"]].to_numpy() == approx(
        np.c_[peer.params[names], peer.bse[names]]
    )
    ends = found.predict(frame)[["ci_low", "ci_high"]].to_numpy()
    assert ends == approx(peer.get_prediction(frame, weights=frame.w).conf_int())
    assert "along x" in notice(leastwise.fit(frame, "y ~ x + z + shop")._result, "curvature").text


def compared(frame, first, second, trees=False, **options):
    document = edits.pin(leastwise.fit(frame, first, **options)._result.document)
    sheet = compare(
        analyse(document.with_spec(with_formula(document.spec, second, document.table))), trees
    )[0]
    return {
        column.label: [row[place] for _name, row in sheet.rows]
        for place, column in enumerate(sheet.columns)
    }


def test_compare_tests_nested_models_and_scores_the_test_rows():
    frame = plots()
    held = np.isin(np.arange(120), leastwise.fit(frame, "y ~ x", test=0.25)._result.test.ids)
    peers = [smf.ols(text, frame[~held]).fit() for text in ("y ~ x", "y ~ x + soil + z")]
    found = compared(frame, "y ~ x", "y ~ x + soil + z", test=0.25)
    assert found["p, nested"] == ["", approx(anova_lm(*peers)["Pr(>F)"][1])]
    assert found["Test RMSE"] == approx(
        [((p.predict(frame[held]) - frame.y[held]) ** 2).mean() ** 0.5 for p in peers]
    )
    assert "p, nested" not in compared(frame, "y ~ x", "y ~ soil + z")


def test_compare_takes_logistic_regressions():
    frame = plots().assign(y=lambda t: (t.y > 9) * 1)
    peers = [smf.logit(text, frame).fit(disp=0) for text in ("y ~ x", "y ~ x + dose")]
    found = compared(frame, "y ~ x", "y ~ x + dose", True, method="logistic")
    assert found["AIC"][:2] == approx([peer.aic for peer in peers])
    assert found["p, nested"][1] == approx(stats.chi2.sf(2 * (peers[1].llf - peers[0].llf), 2))
    assert min(found["CV ROC area"]) > 0.7


def test_boosted_trees_gain_only_where_there_is_a_bend_to_find():
    frame = plots(300)
    *_, line, trees = compared(frame, "y ~ z", "y ~ x", True)["CV RMSE"]
    assert trees < 0.9 * line
    straight = frame.assign(y=frame.x + frame.z)
    *_, line, trees = compared(straight, "y ~ z", "y ~ x", True)["CV RMSE"]
    assert line < trees < 1.2 * line


def test_strengths_allow_for_bends_and_for_chance(result, tmp_path):
    frame = plots(600).assign(
        id=np.arange(1, 601), same=4, lots=lambda t: "k" + (t.index % 150).astype(str)
    )
    frame["y"], frame.loc[:9, "z"] = (frame.x - 5) ** 2 + 4 * (frame.soil == "sand"), None
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    found = {each["name"]: each for each in result("describe", path, "-y", "y")["columns"]}
    assert list(found)[:3] == ["y", "x", "soil"] and found["z"]["missing"] == 10
    assert found["soil"]["strength"] == approx(smf.ols("y ~ soil", frame).fit().rsquared_adj)
    assert found["x"]["strength"] == approx(
        smf.ols("y ~ x + I(x**2)", frame).fit().rsquared, abs=0.01
    )
    assert found["lots"]["strength"] < 0.08
    assert found["id"]["strength"] is found["same"]["strength"] is None


def test_one_choice_gives_the_method_and_the_strongest_predictor():
    frame = plots().assign(
        high=lambda t: (t.y > 9) * 1, told=lambda t: np.where(t.y > 9, "up", "down")
    )
    document = unguessed(leastwise.fit(frame, "y ~ z")._result.document)
    assert document.is_undecided
    chosen = {name: explaining(document, name).spec for name in ("x", "high", "dose")}
    assert [spec.method.key for spec in chosen.values()] == [
        "ols",
        "logistic",
        "logistic-classifier",
    ]
    assert chosen["x"].predictors == chosen["high"].predictors == ["y"]


def test_the_cost_of_dropping_a_column_is_the_r2_that_is_lost():
    frame = plots()
    whole, less = (smf.ols(text, frame).fit().rsquared for text in ("y ~ x*dose + z", "y ~ x + z"))
    assert costs_of_dropping(leastwise.fit(frame, "y ~ x*dose + z")._result)["dose"] == approx(
        whole - less
    )


def test_effects_hold_the_others_where_they_are_put_and_are_in_the_original_units():
    model = leastwise.fit(frame := plots(), "log(y) ~ x*dose")._result.model
    found, peer = (
        effects_of(model, ["x", "dose"], {"dose": "mix 15", "x": 2.0}),
        smf.ols("np.log(y) ~ x*dose", frame).fit(),
    )
    along, levels = found.effects
    for effect, rows in (
        (along, {"x": along.x, "dose": "mix 15"}),
        (levels, {"x": 2.0, "dose": levels.axis.levels}),
    ):
        expected = peer.get_prediction(pd.DataFrame(rows))
        assert effect.heights[0] == approx(np.exp(expected.predicted_mean))
        assert approx(np.exp(expected.conf_int())) == effect.band.T
    assert (along.said, levels.said, found.now[0]) == (
        "x = 2",
        "dose = mix 15",
        approx(levels.heights[0, 1]),
    )


def test_a_saved_model_does_not_name_its_subjects_and_predicts_new_ones(tmp_path):
    frame = plots().assign(subject=lambda t: "Smith " + (t.index % 20).astype(str))
    found = leastwise.fit(frame, "y ~ x", cluster="subject")
    assert "clustered by subject, which has 20 values" in methods(found._result)
    found.save(path := tmp_path / "m.json")
    assert "Smith" not in path.read_text("utf-8")
    with warnings.catch_warnings(action="error"):
        again = leastwise.load(path).predict(frame.assign(subject="Jones"))
    assert again.to_numpy() == approx(found.predict(frame).to_numpy())


def test_clusters_are_held_out_whole_and_their_rows_are_not_resampled():
    frame = plots().assign(field=np.arange(120) // 6)
    found = leastwise.fit(frame, "y ~ x", cluster="field", folds=20)
    lines = [smf.ols("y ~ x", frame[frame.field != k]).fit() for k in range(20)]
    held = pd.concat(line.predict(frame[frame.field == k]) for k, line in enumerate(lines))
    assert found.details["cross_validation"]["mse"] == approx(((held - frame.y) ** 2).mean())
    tested = leastwise.fit(frame, "y ~ x", cluster="field", test=0.2)._result.test.ids
    assert frame.field[tested].value_counts().tolist() == [6] * 4
    with pytest.raises(leastwise.Refusal, match="as independent"):
        leastwise.fit(frame, "y ~ x", cluster="field", resample=100)


def test_filled_gaps_leave_the_means_and_are_named_in_new_rows():
    frame = plots().assign(x=lambda t: t.x.mask(t.index < 5))
    found = leastwise.fit(frame, "y ~ x + soil", fill=True, means="soil")
    filled = frame.fillna({"x": frame.x.median()})
    at = pd.DataFrame({"x": filled.x.mean(), "soil": ["clay", "sand"]})
    expected = smf.ols("y ~ x + soil", filled).fit().predict(at)
    assert [(m["estimate"], m["std_error"]) for m in found.details["means"]] == [
        (approx(e), None) for e in expected
    ]
    said = predict(found._result.model, found._result.document.table).notices
    assert any(each.text.startswith("5 rows have no x, and are predicted with") for each in said)


def test_new_rows_get_the_columns_that_were_computed():
    document = with_date_part(
        leastwise.fit(frame := plots(), "y ~ x")._result.document, "day", "month"
    )
    new = leastwise.fit(frame[:30], "y ~ x")._result.document.table
    assert (
        with_computed(new, document.table, ["x", "month"]).values("month").tolist()
        == frame.day.dt.month[:30].tolist()
    )


def test_a_model_is_tested_against_the_largest_that_it_contains():
    frame, texts = plots(), ("y ~ x", "y ~ x + soil", "y ~ x + soil + z")
    document = leastwise.fit(frame, texts[0])._result.document
    for text in texts[1:]:
        document = edits.pin(document)
        document = document.with_spec(with_formula(document.spec, text, document.table))
    found = compare(analyse(document))[0].with_columns(["p, nested"]).values()
    assert list(found.values())[-1] == approx(smf.ols(texts[2], frame).fit().pvalues["z"])
