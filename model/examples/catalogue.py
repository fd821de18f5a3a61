"""The examples. To add one, add an entry."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from model.core.translation import _
from model.data.table import Table
from model.document.document import Document
from model.fitting.spec import Spec
from model.methods.classifiers.five import NAIVE_BAYES, PASSIVE_AGGRESSIVE
from model.methods.curve.result import CURVE
from model.methods.factors.result import FACTORS
from model.methods.k_means.result import K_MEANS
from model.methods.linear.least_squares import OLS
from model.views.display import Display

Columns = dict[str, Any]
Random = np.random.Generator


@dataclass(frozen=True)
class Example:
    title: str
    hint: str
    draw: Callable[[Random], Columns]
    spec: Spec
    credit: str = _("Generated data.")
    tab: str = "descent"

    def document(self) -> Document:
        return Document(Table.of(self.draw(np.random.default_rng(3))), (self.spec,))

    def opened(self) -> tuple[Document, Display]:
        return self.document(), Display()


def _leverage(rng: Random) -> Columns:
    hours = np.linspace(1, 6, 11)
    scores = 40 + 6 * hours + rng.normal(0, 2, 11)
    return {"hours": [*hours, 14], "score": [*scores.round(), 45]}


def _anscombe(rng: Random) -> Columns:
    return {
        "x": [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5],
        "y1": [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68],
        "y2": [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74],
        "y3": [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73],
        "x4": [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8],
        "y4": [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    }


def _bend(rng: Random) -> Columns:
    x = np.linspace(0, 10, 18).round(2)
    return {"x": x, "y": (8 - 0.22 * (x - 5.5) ** 2 + rng.normal(0, 0.8, 18)).round(2)}


def _years(rng: Random) -> Columns:
    years = np.arange(1995, 2025, 2)
    return {"year": years, "harvest": (30 + 0.8 * (years - 1995) + rng.normal(0, 3, 15)).round(1)}


def _flats(rng: Random) -> Columns:
    area, age = rng.uniform(30, 140, 60).round(), rng.uniform(0, 80, 60).round()
    district = rng.choice(["centre", "suburb"], 60)
    price = 60 + 2.4 * area - 0.9 * age + 70 * (district == "centre") + rng.normal(0, 15, 60)
    return {"area": area, "age": age, "district": district, "price": price.round()}


def _doses(rng: Random) -> Columns:
    dose = np.repeat([0.1, 0.3, 1, 3, 10, 30, 100, 300], 3)
    return {
        "dose": dose,
        "effect": (5 + 90 / (1 + (6 / dose) ** 1.2) + rng.normal(0, 4, 24)).round(1),
    }


def _groups(rng: Random, centres: list[tuple[float, float]], each: int) -> Any:
    return (
        (np.repeat(centres, each, axis=0) + rng.normal(0, 0.9, (len(centres) * each, 2))).round(2).T
    )


def _seeds(rng: Random) -> Columns:
    length, width = _groups(rng, [(4, 3), (7, 6)], 15)
    return {"length": length, "width": width, "variety": np.repeat(["A", "B"], 15)}


def _clusters(rng: Random) -> Columns:
    return dict(zip(("x", "y"), _groups(rng, [(2.5, 3), (5, 7.5), (7.5, 3.5)], 25), strict=True))


def _messages(rng: Random) -> Columns:
    parts = {
        "spam": (
            ("You have won", "Claim", "Reply now for", "Last chance for"),
            ("a free phone", "your cash prize", "cheap tickets", "a holiday voucher"),
        ),
        "friend": (
            ("Shall we meet for", "I am late for", "Thanks for", "Are you free for"),
            ("lunch", "the match", "coffee tomorrow", "the cinema tonight"),
        ),
    }
    rows = [(" ".join(words), kind) for kind in parts for words in itertools.product(*parts[kind])]
    messages, kinds = zip(*(rows[place] for place in rng.permutation(len(rows))), strict=True)
    return {"message": messages, "kind": kinds}


SUBJECTS = ("reading", "algebra", "writing", "history", "geometry", "physics")


def _marks(rng: Random) -> Columns:
    words, numbers = rng.normal(0, 1, (2, 150))
    shares = (0.9, 0.1), (0.15, 0.9), (0.8, 0.2), (0.7, 0.0), (0.0, 0.8), (0.35, 0.7)
    return {
        name: (60 + 10 * (a * words + b * numbers + rng.normal(0, 0.5, 150))).round()
        for name, (a, b) in zip(SUBJECTS, shares, strict=True)
    }


EXAMPLES = (
    Example(
        _("A first line"),
        _(
            "Press Play, and watch descent shrink the squares. Then drag a "
            "customer, or turn on My line and try to do better."
        ),
        lambda rng: {"age": [32, 23, 39, 47], "spend": [40_000, 38_000, 46_000, 48_000]},
        Spec.of(OLS, "spend", "age"),
        _("Made-up data."),
    ),
    Example(
        _("A perfect line"),
        _(
            "A baby of 3 kg gains 0.75 kg a month, so no squares are left. Drag one"
            " point off the line and see R² fall."
        ),
        lambda rng: {"months": np.arange(9), "weight (kg)": 3 + 0.75 * np.arange(9)},
        Spec.of(OLS, "weight (kg)", "months"),
    ),
    Example(
        _("Leverage"),
        _("One far point pulls the whole line over. Drag it about, or right-click to exclude it."),
        _leverage,
        Spec.of(OLS, "score", "hours"),
        tab="diagnostics",
    ),
    Example(
        _("Anscombe"),
        _(
            "Change the response to y2 and y3, then fit y4 from x4. The line and R²"
            " stay the same, and only the plot tells the four apart."
        ),
        _anscombe,
        Spec.of(OLS, "y1", "x"),
        _("Data: F. J. Anscombe, 1973."),
    ),
    Example(
        _("Over-fitting"),
        _(
            "Degree 10 follows the noise, and misses the held-out triangles. Lower "
            "the degree under More options, and watch the error on the test rows."
        ),
        _bend,
        Spec.of(OLS, "y", "x", test=0.3).with_degree("x", 10),
        tab="compare",
    ),
    Example(
        _("Scaling"),
        _(
            "Play the descent, which heads straight for the best line. Then turn "
            "its scaling off: years make the bowl a narrow valley, and it stalls."
        ),
        _years,
        Spec.of(OLS, "harvest", "year"),
    ),
    Example(
        _("Several predictors"),
        _(
            "Prices are shown against area, adjusted for age. Untick a predictor, "
            "and watch the squares grow."
        ),
        _flats,
        Spec.of(OLS, "price", "area", "age", "district"),
    ),
    Example(
        _("Dose-response"),
        _(
            "EC50 is the dose that gives half the effect. Move the sliders in the "
            "Parameters tab to see what each one does."
        ),
        _doses,
        Spec.of(CURVE, "effect", "dose", library="dose-response"),
        tab="parameters",
    ),
    Example(
        _("Two classes"),
        _(
            "Click to add seeds, and the boundary follows. Press Play to see it "
            "learn from one seed at a time."
        ),
        _seeds,
        Spec.of(PASSIVE_AGGRESSIVE, "variety", "length", "width"),
        tab="steps",
    ),
    Example(
        _("Short texts"),
        _(
            "The Terms tab shows which words give spam away. Type a message of your"
            " own in the Predict tab."
        ),
        _messages,
        Spec.of(NAIVE_BAYES, "kind", "message", prose=True),
        tab="terms",
    ),
    Example(
        _("Clusters"),
        _(
            "Press Play to watch the centres settle. Change k, and see what the "
            "silhouette says of it."
        ),
        _clusters,
        Spec.of(K_MEANS, None, "x", "y", k=3),
        tab="steps",
    ),
    Example(
        _("Factors"),
        _(
            "Two abilities lie behind six marks. Find them in the loadings, then "
            "turn the rotation off under More options."
        ),
        _marks,
        Spec.of(FACTORS, None, *SUBJECTS),
        tab="loadings",
    ),
)
