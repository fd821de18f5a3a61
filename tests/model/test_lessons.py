"""Every claim that a lesson makes."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from sklearn.metrics import silhouette_score

from model.descent.race import Course
from model.examples.catalogue import EXAMPLES
from model.results.analysing import analyse
from model.results.answers import forwards
from model.results.resampling import Request
from model.views.descent import DescentOptions


class Lesson:
    def __init__(self, title):
        (self.example,) = (each for each in EXAMPLES if each.title == title)

    def says(self, step, *claims):
        """The rows that this step fits, once it is known to make these claims."""
        assert all(claim in self.example.steps[step].text for claim in claims)
        document = self.example.documents[step]
        frame = pd.DataFrame({name: document.table.values(name) for name in document.table.names})
        return frame.drop(index=list(self.example.steps[step].excluded))

    def result(self, step):
        return analyse(self.example.documents[step])

    def run(self, step):
        asked = self.example.steps[step].display.descents or (DescentOptions(),)
        return Course(self.result(step)).race(asked).runs[0]

    def my_misses(self, step):
        rows = self.says(step)
        return rows.y - self.example.steps[step].display.my_line(rows.x)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda each: each.title)
def test_a_lesson_is_short_and_each_step_has_a_fit(example):
    assert 1 < len(example.steps) <= 5 and all(len(step.text) < 150 for step in example.steps)
    assert all(analyse(document).model for document in example.documents)


def test_a_first_line():
    lesson = Lesson("A first line")
    theirs = smf.ols("spend ~ age", lesson.says(3, "about 1,050")).fit()
    assert round(np.mean(theirs.resid**2) ** 0.5, -1) == 1050
    lesson.says(4, f"{theirs.rsquared:.1%}")
    assert lesson.run(2).status == "converged"


def test_a_perfect_line():
    lesson = Lesson("A perfect line")
    months, weights = lesson.says(0, "3 kg gains 0.75 kg", "R² is 1").to_numpy().T
    assert weights == approx(3 + 0.75 * months)
    moved = lesson.says(1, "2 kg off", "0.91")["weight (kg)"]
    assert sorted(moved - weights) == [0] * 8 + [2]
    assert f"{np.corrcoef(months, moved)[0, 1] ** 2:.2f}" == "0.91"
    assert (lesson.result(1).residuals != 0).all()


def test_why_square_errors():
    lesson = Lesson("Why square errors?")
    rows = lesson.says(0, "flat green line", "cancel to 0")
    assert (
        lesson.my_misses(0).sum() == approx(0)
        and lesson.example.steps[0].display.my_line.slope == 0
    )
    lesson.says(1, "add up to 7", "between each pair")
    best = np.polyval(np.polyfit(rows.x, rows.y, 1), rows.x)
    assert [np.abs(misses).sum() for misses in (lesson.my_misses(1), rows.y - best)] == approx(
        [7, 7]
    )
    lesson.says(2, "the middle of each pair")
    assert best == approx(list(rows.groupby("x").y.transform("mean")))
    assert np.square(lesson.my_misses(2)).sum() > np.square(rows.y - best).sum()


def test_leverage():
    lesson = Lesson("Leverage")
    whole = smf.ols("score ~ hours", lesson.says(1, "beyond both of Cook's")).fit()
    assert list(whole.get_influence().cooks_distance[0] > 1) == [False] * 11 + [True]
    rest = smf.ols("score ~ hours", lesson.says(2, "from 0.2 to about 6")).fit()
    assert (round(whole.params.hours, 1), round(rest.params.hours), rest.nobs) == (0.2, 6, 11)


def test_anscombes_four():
    lesson = Lesson("Anscombe's four")
    for _name, rows in lesson.says(0, "same line and the same R²").groupby("set"):
        theirs = smf.ols("y ~ x", rows).fit()
        assert [*theirs.params, theirs.rsquared] == approx([3, 0.5, 0.666], abs=0.003)
    sets = dict(list(lesson.says(1, "B is a curve", "nearly perfect", "no slope").groupby("set")))
    assert [len(rows) for rows in sets.values()] == [11, 11, 10, 10]
    assert smf.ols("y ~ x + I(x**2)", sets["B"]).fit().rsquared > 0.9999
    assert smf.ols("y ~ x", sets["C"]).fit().rsquared > 0.9999 and sets["D"].x.nunique() == 1


def test_correlation_is_not_cause():
    lesson = Lesson("Correlation ≠ cause")
    rows = lesson.says(0, "R² is 0.75").rename(columns={"ice creams": "ice"})
    assert round(smf.ols("sunburns ~ ice", rows).fit().rsquared, 2) == 0.75
    assert (rows.corr().heat > 0.85).all()
    lesson.says(3, "is flat")
    assert smf.ols("sunburns ~ ice + heat", rows).fit().pvalues.ice > 0.8
    assert lesson.result(3).slicer.along == "ice creams" and not lesson.result(3).notices


def test_chance():
    lesson = Lesson("Chance")
    theirs = smf.ols("height ~ light", lesson.says(0, "15 seedlings", "slope of 0.5")).fit()
    assert (theirs.nobs, round(theirs.params.light, 1)) == (15, 0.5)
    truth, rows = (lesson.result(0).draws(Request(s, 100, term=1)) for s in ("truth", "rows"))
    lesson.says(1, "about 95"), lesson.says(2, "similar spread"), lesson.says(3, "Few shuffles")
    spreads = [each.estimates[:, 1].std() for each in (truth, rows)]
    assert spreads == approx([theirs.bse.light] * 2, rel=0.15)
    assert 91 <= (np.abs(truth.estimates - truth.centre) <= truth.margins)[:, 1].sum() <= 99
    shuffled = lesson.result(0).draws(Request("shuffle", 1000, term=1)).estimates[:, 1]
    assert np.mean(np.abs(shuffled) >= theirs.params.light) == approx(
        theirs.pvalues.light, abs=0.01
    )


def test_over_fitting():
    lesson = Lesson("Over-fitting")
    rows = lesson.says(1, "Degree 2", "lowest error on the test rows")
    lesson.says(2, "Degree 10", "training rows least of all", "over three times")
    assert [document.spec.degree("x") for document in lesson.example.documents] == [1, 2, 10]
    test = rows.iloc[lesson.result(0).test.ids]
    train = rows.drop(index=test.index)
    curves = [np.polynomial.Polynomial.fit(train.x, train.y, degree) for degree in range(1, 11)]
    seen, unseen = ([np.mean((c(r.x) - r.y) ** 2) ** 0.5 for c in curves] for r in (train, test))
    assert np.argmin(unseen) == 1 and np.argmin(seen) == 9 and unseen[9] > 3 * unseen[1]
    assert min(seen[0] / seen[1], unseen[0] / unseen[1]) > 2


def test_rates_and_scaling():
    lesson = Lesson("Rates and scaling")
    lesson.says(0, "0.1 glides"), lesson.says(1, "At 1.7"), lesson.says(2, "at 2,")
    gliding, swinging, soaring, stalled = map(lesson.run, range(4))
    assert (gliding.rate, swinging.rate, soaring.stability_limit) == approx((0.1, 1.7, 2))
    ratios = [run.offsets[1:6] / run.offsets[:5] for run in (gliding, swinging, soaring)]
    assert [ratio.mean() for ratio in ratios] == approx([0.9, -0.7, -1.2])
    lesson.says(3, "stalls")
    assert stalled.near_step is None and stalled.losses[-1] == approx(stalled.losses[20], rel=0.001)


def test_several_predictors():
    lesson = Lesson("Several predictors")
    rows = lesson.says(0, "three quarters")
    lesson.says(2, "R² is 0.98", "average age")
    terms = "area", "area + district", "area + district + age"
    alone, two, three = (smf.ols(f"price ~ {each}", rows).fit().rsquared for each in terms)
    assert round(alone, 2) == 0.75 and alone + 0.05 < two and round(three, 2) == 0.98
    assert lesson.result(1).view.lines == 2 and lesson.result(2).slicer.held == ["age"]


def test_dose_response():
    lesson = Lesson("Dose-response")
    lesson.says(0, "EC50, about 6"), lesson.says(1, "a few jumps")
    assert round(dict(lesson.result(0).model.estimates)["EC50"]) == 6
    run = Course(lesson.result(1)).race((DescentOptions("solver"),)).runs[0]
    assert run.status == "converged" and run.shown_steps < 10


def test_pass_or_fail():
    lesson = Lesson("Pass or fail")
    rows = lesson.says(0, "overlap", "about 5 hours")
    theirs = smf.logit("I((result == 'pass') * 1) ~ hours", rows).fit(disp=0)
    assert round(-theirs.params.Intercept / theirs.params.hours) == 5
    assert rows.hours[rows.result == "pass"].min() < rows.hours[rows.result == "fail"].max()
    lesson.says(2, "Seven hours", f"{theirs.predict({'hours': [7]})[0]:.0%}")
    assert lesson.run(1).status == "converged"


def test_two_classes_are_no_dead_end_for_logistic_regression():
    rows = Lesson("Two classes").says(0, "no straight boundary")
    theirs = smf.logit("I((variety == 'B') * 1) ~ length + width", rows).fit(disp=0)
    assert theirs.mle_retvals["converged"] and theirs.llf < -5


def test_short_texts():
    lesson = Lesson("Short texts")
    lesson.says(0, "“Free” speaks most for spam", "“lunch” for a friend"), lesson.says(1, "spam")
    tops = {name.label: terms.split()[0] for name, (terms,) in lesson.result(0).top_terms.rows}
    assert tops == {"spam": "free", "friend": "lunch"}
    answer = forwards(lesson.result(1), dict(lesson.example.steps[1].display.typed), ".")
    assert answer.sheets[0].rows[0][1] == ("spam",)


def test_clusters():
    lesson = Lesson("Clusters")
    rows = lesson.says(1, "several rounds")
    assert lesson.result(1).trace().last_step >= 8
    lesson.says(2, "five", "highest at three")
    scaled = (rows - rows.mean()) / rows.std()
    three, five = (silhouette_score(scaled, lesson.result(s).per_row()["cluster"]) for s in (0, 2))
    assert three > five and np.nanargmax(lesson.result(0).choices[:, 2]) == 2


def test_factors():
    lesson = Lesson("Factors")
    lesson.says(0, "reading, writing and history"), lesson.says(1, "just as much", "every mark")
    turned, plain = (
        pd.DataFrame({name.label: cells[:2] for name, cells in lesson.result(s).per_term.rows})
        for s in (0, 1)
    )
    assert set(turned.columns[turned.idxmax() == 0]) == {"reading", "writing", "history"}
    assert (plain.iloc[0] > 0.35).all() and (plain**2).sum().sum() == approx(
        (turned**2).sum().sum()
    )
