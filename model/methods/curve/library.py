"""The ready-made curves. To add one, add an entry."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from model.core.translation import _

Values = dict[str, float]
NEGATIVE = _("with a negative size or width")


@dataclass(frozen=True)
class LibraryCurve:
    """In the equation, `t` is x measured from an origin near the data, which keeps years and Unix
    times from overflowing. Each parameter has a meaning, and a value for the thumbnail.
    """

    label: str
    equation: str
    parameters: dict[str, tuple[str, float]]
    # Picks the usual one of several sets of values that draw the same curve.
    tidy: Callable[[Values], Values] = lambda values: values
    log_x: bool = False
    inverted: str = NEGATIVE  # what the other sets of values have

    @property
    def in_x(self) -> str:
        return re.sub(r"\bt\b", "x", self.equation)


def _positive(name: str) -> Callable[[Values], Values]:
    return lambda v: v | {name: abs(v[name])}


def _fast_first(v: Values) -> Values:
    swapped = {"a1": v["a2"], "tau1": v["tau2"], "a2": v["a1"], "tau2": v["tau1"]}
    return v | swapped if abs(v["tau1"]) > abs(v["tau2"]) else v


def _top_above(v: Values) -> Values:
    swapped = {"top": v["bottom"], "bottom": v["top"], "hill": -v["hill"]}
    return v | swapped if v["top"] < v["bottom"] else v


def _upright_wave(v: Values) -> Values:
    sign = math.copysign(1, v["period"])
    phase = sign * v["phase"] + math.pi * (v["a"] * sign < 0)
    return v | {
        "a": abs(v["a"]),
        "period": abs(v["period"]),
        "phase": math.remainder(phase, math.tau),
    }


BASELINE = _("the baseline"), 0.0
WAVE = {
    "a": (_("the amplitude"), 1.0),
    "period": (_("the length of one cycle"), 4.0),
    "phase": (_("the angle at the origin, in radians"), 0.0),
    "c": (_("the middle level"), 0.0),
}
PEAK = {
    "height": (_("the height above the baseline"), 1.0),
    "centre": (_("where the peak is"), 5.0),
}

LIBRARY = {
    "exponential-growth": LibraryCurve(
        _("Exponential growth"),
        "a*exp(k*t)",
        {
            "a": (_("the value at the origin"), 1.0),
            "k": (_("the growth rate; doubling takes 0.693/k"), 0.35),
        },
    ),
    "exponential-decay": LibraryCurve(
        _("Exponential decay"),
        "a*exp(-t/tau) + c",
        {
            "a": (_("the height above c at the origin"), 1.0),
            "tau": (_("the time constant; the half-life is 0.693 tau"), 2.5),
            "c": (_("the level that it decays to"), 0.0),
        },
    ),
    "plateau": LibraryCurve(
        _("Approach to a plateau"),
        "plateau + (y0 - plateau)*exp(-k*t)",
        {
            "plateau": (_("the level that it approaches"), 1.0),
            "y0": (_("the value at the origin"), 0.0),
            "k": (_("the rate; half the way takes 0.693/k"), 0.5),
        },
    ),
    "double-exponential": LibraryCurve(
        _("Double exponential"),
        "a1*exp(-t/tau1) + a2*exp(-t/tau2) + c",
        {
            "a1": (_("the size of the fast part"), 1.0),
            "tau1": (_("its time constant"), 0.5),
            "a2": (_("the size of the slow part"), 1.0),
            "tau2": (_("its time constant"), 9.0),
            "c": BASELINE,
        },
        _fast_first,
        inverted=_("with tau1 as the slow part"),
    ),
    "power-law": LibraryCurve(
        _("Power law"),
        "a*x^b",
        {"a": (_("the value at x = 1"), 1.0), "b": (_("the exponent"), 2.2)},
    ),
    "logarithm": LibraryCurve(
        _("Logarithm"),
        "a + b*log(x)",
        {
            "a": (_("the value at x = 1"), 0.0),
            "b": (_("the rise each time x grows by a factor of e"), 1.0),
        },
    ),
    "logistic": LibraryCurve(
        _("Logistic"),
        "top/(1 + exp(-k*(x - midpoint)))",
        {
            "top": (_("the upper limit"), 1.0),
            "k": (_("the steepness"), 1.2),
            "midpoint": (_("where it is halfway"), 5.0),
        },
    ),
    "dose-response": LibraryCurve(
        _("Dose-response (4PL)"),
        "bottom + (top - bottom)/(1 + (EC50/x)^hill)",
        {
            "bottom": (_("the lower plateau"), 0.0),
            "top": (_("the upper plateau"), 1.0),
            "EC50": (_("the dose that gives a response halfway"), 4.0),
            "hill": (_("the steepness; negative for inhibition"), 5.0),
        },
        _top_above,
        log_x=True,
        inverted=_("with top below bottom (a falling curve has a negative hill)"),
    ),
    "gompertz": LibraryCurve(
        _("Gompertz"),
        "top*exp(-exp(-k*(x - turn)))",
        {
            "top": (_("the upper limit"), 1.0),
            "k": (_("the growth rate"), 0.7),
            "turn": (_("where growth is fastest"), 3.0),
        },
    ),
    "michaelis-menten": LibraryCurve(
        _("Michaelis-Menten"),
        "Vmax*x/(Km + x)",
        {
            "Vmax": (_("the rate at saturation"), 1.0),
            "Km": (_("the concentration that gives half of Vmax"), 1.5),
        },
    ),
    "hill": LibraryCurve(
        _("Hill"),
        "Vmax/(1 + (K/x)^n)",
        {
            "Vmax": (_("the response at saturation"), 1.0),
            "K": (_("the concentration that gives half of Vmax"), 3.0),
            "n": (_("the cooperativity"), 2.5),
        },
    ),
    "gaussian": LibraryCurve(
        _("Gaussian peak"),
        "height*exp(-((x - centre)/sigma)^2/2) + c",
        PEAK
        | {
            "sigma": (_("the SD; the full width at half height is 2.355 sigma"), 1.3),
            "c": BASELINE,
        },
        _positive("sigma"),
    ),
    "lorentzian": LibraryCurve(
        _("Lorentzian peak"),
        "height/(1 + ((x - centre)/gamma)^2) + c",
        PEAK | {"gamma": (_("half the width at half height"), 0.7), "c": BASELINE},
        _positive("gamma"),
    ),
    "sine": LibraryCurve(_("Sine"), "a*sin(2*pi*t/period + phase) + c", WAVE, _upright_wave),
    "damped-sine": LibraryCurve(
        _("Damped sine"),
        "a*exp(-t/tau)*sin(2*pi*t/period + phase) + c",
        WAVE
        | {"period": (WAVE["period"][0], 2.5), "tau": (_("the time constant of the fading"), 3.5)},
        _upright_wave,
    ),
}


def find(name: str) -> str | None:
    """The key of the curve that a name means, however it is capitalised or joined."""

    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    spellings = {"4pl": "dose-response", "exponential": "exponential-growth", "power": "power-law"}
    spellings |= {
        letters(text): key for key, entry in LIBRARY.items() for text in (key, entry.label)
    }
    plain = all(letter.isalnum() or letter in " -_–()" for letter in name)
    return spellings.get(letters(name)) if plain else None
