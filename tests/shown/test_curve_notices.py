"""What is said of a curve that the data don't settle."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

X = np.arange(1, 13.0)
LINE = pd.DataFrame({"x": X, "y": 5 - 2 * X + np.resize([0.2, -0.1, -0.3, 0.1], 12)})


@pytest.fixture
def curve(ask):
    return lambda frame, *options: ask("fit", frame, "-y", "y", "-x", "x", "--curve", *options)


@pytest.mark.parametrize(("bound", "slope"), [("-1.5:", -1.5), (":-2.5", -2.5)])
def test_a_parameter_on_its_bound_is_named_and_the_other_adapts(curve, bound, slope):
    ours = curve(LINE, "a + b*x", "--bound", f"b={bound}")
    assert ours.notices["on-bound"] == (
        f"b rests on its bound, −{-slope}: the data would take it further."
    )
    estimates = [term["estimate"] for term in ours.json["terms"]]
    assert estimates == approx([np.mean(LINE.y - slope * X), slope])


def test_a_bound_that_is_not_reached_is_not_mentioned(curve):
    assert "on-bound" not in curve(LINE, "a + b*x", "--bound", "b=-3:-1").notices


def test_only_the_parameters_that_trade_off_are_undetermined(curve):
    said = curve(LINE, "a + b*c*x").notices["undetermined"]
    assert said.startswith("The data can't determine b and c: very different values fit as well.")


def test_the_level_with_too_few_points_is_named(curve):
    ours = curve(LINE.assign(kit=["new"] * 10 + ["old"] * 2), "a + b*x", "--by", "kit")
    assert ours.notices["saturated"].startswith("The curve for old has as many parameters as")


def test_the_level_that_the_curve_does_not_suit_is_named(curve):
    flat = LINE.assign(y=np.resize([3, 5, 5, 3], 12), kit="old")
    ours = curve(pd.concat([LINE.assign(kit="new"), flat]), "a + b*x", "--by", "kit")
    said = ours.notices["no-better-than-mean"]
    assert said.startswith("The curve for old fits hardly better than the mean")


def test_a_fixed_sign_that_turns_the_names_over_is_blamed(curve):
    falling = LINE.assign(y=2 + 8 / (1 + (X / 4) ** 2) + np.resize([0.02, -0.02], 12))
    ours = curve(falling, "dose-response", "--fix", "hill=2")
    assert ours.notices["inverted"].startswith(
        "With hill as set, the curve can follow the data only with top below bottom"
    )
    assert "inverted" not in curve(falling, "dose-response", "--fix", "hill=-2").notices


def test_a_bare_e_is_pointed_out(curve):
    said = curve(LINE.assign(y=-LINE.y + 9), "a*e^(k*x)").notices["undetermined"]
    assert said.startswith("“e” is taken for a parameter")
