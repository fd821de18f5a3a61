"""Error bars, bands and colours once points are adjusted or an axis is logarithmic."""

import numpy as np
import statsmodels.formula.api as smf
from pytest import approx

from tests.shown.asking import heights, legend, points


def test_error_bars_move_with_adjusted_points(fit, trial):
    drawn = points(fit(trial, "gain ~ dose + heat", "--sd", "w").figure)
    slope = smf.wls("gain ~ dose + heat", trial, weights=trial.w**-2).fit().params["heat"]
    held = trial.heat + (drawn.y - trial.gain) / slope
    assert np.ptp(held) < 1e-8 and trial.heat.min() < held[0] < trial.heat.max()
    assert drawn.bars == approx(np.array([drawn.y - trial.w, drawn.y + trial.w]))


def test_on_a_log_axis_bars_and_colours_stay_with_the_rows_that_remain(app, fit, trial):
    trial.loc[[0, 5], "gain"] = -2, trial.w[5] / 2
    fit(trial, "gain ~ dose + site", "--sd", "w").show(app)
    app.do("log_y")
    figure, rest = app.canvas.figure, trial[1:]
    drawn = points(figure)
    assert 10**drawn.bars == approx(np.array([(rest.gain - rest.w).clip(0), rest.gain + rest.w]))
    assert list(drawn.groups) == [legend(figure)[site] for site in rest.site]


def test_a_logged_predictor_gets_a_log_axis_on_which_its_line_is_straight(fit, trial):
    figure = fit(trial, "gain ~ log(dose)").figure
    line = np.poly1d(np.polyfit(np.log10(trial.dose), trial.gain, 1))
    assert figure.x_axis.log and points(figure).x == approx(list(np.log10(trial.dose)))
    assert heights(figure, [-1, 0, 2])[0] == approx(line([-1, 0, 2]))
    assert not fit(trial, "gain ~ log(dose) + dose").figure.x_axis.log
