"""The signs in a curve's equation, where its parameters are negative."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.shown.notation import worked_out

X = np.linspace(-9, 3, 40)
CURVES = {
    "gaussian": -5 * np.exp(-(((X + 3) / 1.5) ** 2) / 2) - 2,
    "lorentzian": 4 / (1 + ((X + 2) / 0.8) ** 2) - 1,
    "logistic": 7 / (1 + np.exp(1.2 * (X + 4))),
}


@pytest.mark.parametrize("curve", CURVES)
def test_an_equation_with_negative_parameters_gives_the_curve(ask, curve):
    ours = ask("fit", pd.DataFrame({"x": X, "y": CURVES[curve]}), "--curve", curve)
    right = ours.json["equation"].removeprefix("y = ")
    assert worked_out(right, {"x": X}) == approx(CURVES[curve], abs=1e-3), right
