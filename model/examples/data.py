"""The examples' data."""

import itertools
from typing import Any

import numpy as np

from model.examples.example import Data, Random

SUBJECTS = ("reading", "algebra", "writing", "history", "geometry", "physics")


def customers(rng: Random) -> Data:
    return {"age": [32, 23, 39, 47], "spend": [40_000, 38_000, 46_000, 48_000]}


def baby(rng: Random) -> Data:
    return {"months": np.arange(9), "weight (kg)": 3 + 0.75 * np.arange(9)}


def pairs(rng: Random) -> Data:
    """Any line between the two at each x has the same sum of distances."""
    return {"x": [2, 2, 5, 5, 8, 8], "y": [2, 4, 3.5, 6.5, 6, 8]}


def leverage(rng: Random) -> Data:
    hours = np.linspace(1, 6, 11)
    scores = 40 + 6 * hours + rng.normal(0, 2, 11)
    return {"hours": [*hours, 14], "score": [*scores.round(), 45]}


def anscombe(rng: Random) -> Data:
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = (
        (8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68),
        (9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74),
        (7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73),
        (6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89),
    )
    return {
        "set": np.repeat(["A", "B", "C", "D"], 11),
        "x": [*x * 3, *[8] * 7, 19, 8, 8, 8],
        "y": np.ravel(y),
    }


def summer(rng: Random) -> Data:
    heat = rng.uniform(12, 34, 40).round()
    return {
        "heat": heat,
        "ice creams": (20 + 9 * heat + rng.normal(0, 28, 40)).round(),
        "sunburns": (-6 + 1.1 * heat + rng.normal(0, 2.5, 40)).round(),
    }


def seedlings(rng: Random) -> Data:
    light = np.linspace(2, 12, 15).round(1)
    return {"light": light, "height": (6 + 0.5 * light + rng.normal(0, 2, 15)).round(1)}


def bend(rng: Random) -> Data:
    x = np.linspace(0, 10, 24).round(2)
    return {"x": x, "y": (8 - 0.22 * (x - 5.5) ** 2 + rng.normal(0, 0.8, 24)).round(2)}


def harvests(rng: Random) -> Data:
    years = np.arange(1995, 2025, 2)
    return {"year": years, "harvest": (30 + 0.8 * (years - 1995) + rng.normal(0, 3, 15)).round(1)}


def flats(rng: Random) -> Data:
    area, age = rng.uniform(30, 140, 60).round(), rng.uniform(0, 80, 60).round()
    district = rng.choice(["centre", "suburb"], 60)
    price = 60 + 2.4 * area - 0.9 * age + 70 * (district == "centre") + rng.normal(0, 15, 60)
    return {"area": area, "age": age, "district": district, "price": price.round()}


def doses(rng: Random) -> Data:
    dose = np.repeat([0.1, 0.3, 1, 3, 10, 30, 100, 300], 3)
    effect = 5 + 90 / (1 + (6 / dose) ** 1.2) + rng.normal(0, 4, 24)
    return {"dose": dose, "effect": effect.round(1)}


def exams(rng: Random) -> Data:
    hours = np.sort(rng.uniform(0, 10, 30)).round(1)
    passed = rng.random(30) < 1 / (1 + np.exp(-0.8 * (hours - 5)))
    return {"hours": hours, "result": np.where(passed, "pass", "fail")}


def _groups(rng: Random, centres: list[tuple[float, float]], each: int, spread: float) -> Any:
    scatter = rng.normal(0, spread, (len(centres) * each, 2))
    return (np.repeat(centres, each, axis=0) + scatter).round(2).T


def seeds(rng: Random) -> Data:
    length, width = _groups(rng, [(4.5, 3.5), (6.5, 5.5)], 20, 1.0)
    return {"length": length, "width": width, "variety": np.repeat(["A", "B"], 20)}


def clusters(rng: Random) -> Data:
    x, y = _groups(rng, [(2.5, 3), (5, 7), (7.5, 3.5)], 30, 1.1)
    return {"x": x, "y": y}


def messages(rng: Random) -> Data:
    parts = {
        "spam": (
            ("Win", "Claim your", "Reply now for", "Last chance for"),
            ("free tickets", "cash prize", "free phone", "free holiday vouchers"),
        ),
        "friend": (
            ("Shall we meet for", "I am late for", "Thanks for", "Did you enjoy"),
            ("lunch", "lunch today", "your coffee", "football tonight"),
        ),
    }
    rows = [(" ".join(words), kind) for kind in parts for words in itertools.product(*parts[kind])]
    texts, kinds = zip(*(rows[place] for place in rng.permutation(len(rows))), strict=True)
    return {"message": texts, "kind": kinds}


def marks(rng: Random) -> Data:
    words, numbers = rng.normal(0, 1, (2, 150))
    shares = (0.9, 0.1), (0.15, 0.9), (0.8, 0.2), (0.7, 0.0), (0.0, 0.8), (0.35, 0.7)
    return {
        name: (60 + 10 * (a * words + b * numbers + rng.normal(0, 0.5, 150))).round()
        for name, (a, b) in zip(SUBJECTS, shares, strict=True)
    }
