"""Data from a library curve, in random units."""

import numpy as np

from model.core.expressions.parser import parse_expression
from model.core.expressions.tree import evaluate
from model.methods.curve.library import LIBRARY


def simulated(key, seed):
    """x, y, and the sum of squares that the true parameters leave."""
    rng, entry = np.random.default_rng(seed), LIBRARY[key]
    rows = int(rng.choice([20, 40, 100, 400]))
    u = np.sort(rng.uniform(0.05, 10, rows)) if rng.random() < 0.5 else np.linspace(0.05, 10, rows)
    values = {
        name: usual * rng.uniform(0.6, 1.6) if usual else rng.normal()
        for name, (_, usual) in entry.parameters.items()
    }
    truth = evaluate(parse_expression(entry.equation), values | {"x": u, "t": u}, rows)
    noise = rng.normal(size=rows) * np.ptp(truth) * rng.choice([0.003, 0.02, 0.08])
    x = u * 10 ** rng.uniform(-9, 9)
    scale = 10 ** rng.uniform(-9, 9) * rng.choice([1, 1, -1])
    # Curves that can slide along x are also tried on years and on Unix times.
    if "t" in entry.equation.replace("top", "").replace("bottom", "") or "x - " in entry.equation:
        x = [x, x, 1950 + 7 * u, 1.7e9 + 1e4 * u][rng.integers(4)]
    return x, (truth + noise) * scale, float(noise @ noise) * scale**2
