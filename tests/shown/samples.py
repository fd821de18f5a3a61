"""Small seeded tables, and ways to write and read numbers without the product's help."""

import warnings

import numpy as np
import pandas as pd
from pytest import approx


def trial(rows=36):
    rng = np.random.default_rng(5)
    dose = rng.uniform(1, 10, rows).round(2)
    heat = (rng.normal(20, 2, rows) + 0.3 * dose).round(2)
    site = rng.choice(["east", "north", "west"], rows, p=[0.25, 0.5, 0.25])
    lift = pd.Series(site).map({"east": 0, "north": 3, "west": -2.5}).to_numpy()
    odds = np.exp(0.55 * (dose - 5) - 0.3 * (heat - 21))
    return pd.DataFrame(
        {
            "dose": dose,
            "heat": heat,
            "site": site,
            "noise": rng.normal(0, 1, rows).round(2),
            "w": rng.uniform(0.5, 4, rows).round(2),
            "cured": np.where(rng.random(rows) < odds / (1 + odds), "yes", "no"),
            "gain": (40 + 1.8 * dose - 1.1 * heat + lift + rng.normal(0, 1, rows)).round(2),
        }
    )


def blobs(sizes=(14, 9, 6), spread=1.0, names=("ash", "elm", "oak")):
    rng = np.random.default_rng(3)
    kinds = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    at = np.array([[0, 0, 1], [2, 0.5, 0], [1, 2, 3]])[kinds]
    values = (at + rng.normal(0, spread, at.shape)) * [1, 10, 3] + [8, 60, 20]
    frame = pd.DataFrame(values.round(3), columns=["girth", "height", "age"])
    return frame.assign(tree=np.array(names)[kinds])


def standardised(frame):
    return ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy()


def sig(value, digits=4):
    """So many significant digits, but all those before the point, with a true minus sign."""
    if 0 < abs(value) < 1e-4:
        text = np.format_float_scientific(value, digits - 1, trim="-", exp_digits=1)
    else:
        digits = max(digits, len(str(int(abs(value)))))
        text = np.format_float_positional(value, digits, fractional=False, trim="-")
    return text.replace("-", "−").replace(".e", "e")


def to_error(value, error):
    """As many decimals as show two digits of the error."""
    decimals = len(np.format_float_positional(error, 2, False, False, "k").partition(".")[2])
    return f"{round(value, decimals) + 0.0:.{decimals}f}".replace("-", "−")


def in_sentence(value, error):
    """The same in a sentence, where a number has one digit at least and three at most."""
    digits = len(to_error(value, error).replace(".", "").lstrip("−0"))
    is_tiny = abs(value) < 10 ** np.floor(np.log10(error) - 1)
    return sig(value, 1) if is_tiny else sig(value, 3) if digits >= 3 else to_error(value, error)


def p_text(p):
    return "p < 0.001" if p < 0.001 else f"p = {sig(p, 2)}"


def near(expected, rel=1e-6):
    """Close in proportion however small, as a p must be; words and blanks are matched exactly."""
    if isinstance(expected, dict):
        return {key: near(value, rel) for key, value in expected.items()}
    if isinstance(expected, list):
        return [near(value, rel) for value in expected]
    return expected if isinstance(expected, str | None) else approx(expected, rel=rel, abs=0)


def page(workbook, name, header=0):
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return pd.read_excel(workbook, name, header=header, engine="calamine")


def number(text):
    return float(text.replace("−", "-").replace(",", ""))
