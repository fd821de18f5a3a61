"""Works out a formula as a reader would, from what it says and the values of its names."""

import re

import numpy as np
from scipy import stats

FUNCTIONS = {"√": np.sqrt, "log": np.log, "exp": np.exp, "sin": np.sin, "median": np.median}
POWERS = {"²": 2, "³": 3, "⁴": 4}
ENDS = {"+", "−", "×", "/", ")", ",", ""}


def worked_out(formula, names):
    if found := re.fullmatch(r"P\((F|χ²)\((.*)\) ≥ (.*)\)", formula):
        freedoms = [worked_out(part, names) for part in found[2].split(", ")]
        law = stats.f if found[1] == "F" else stats.chi2
        return law.sf(worked_out(found[3], names), *freedoms)
    reader = Reader(formula, {"π": np.pi, "pi": np.pi, **names})
    value = reader.sum()
    assert reader.next == "", f"{formula} can't be read from {reader.next}"
    return value


def last_line(tooltip):
    return tooltip.splitlines()[-1]


class Reader:
    """Factors side by side bind more tightly than × and /, and Σ takes all those after it."""

    def __init__(self, formula, names):
        known = sorted([*names, *FUNCTIONS], key=len, reverse=True)
        pattern = "|".join([*map(re.escape, known), r"\d+\.?\d*(?:e−?\d+)?", r"\S"])
        self.tokens, self.names, self.in_bars = [*re.findall(pattern, formula), ""], names, False

    @property
    def next(self):
        return self.tokens[0]

    def take(self, *wanted):
        return self.tokens.pop(0) if self.next in wanted else None

    def sum(self):
        value = self.product()
        while sign := self.take("+", "−"):
            value = value + self.product() if sign == "+" else value - self.product()
        return value

    def product(self):
        value = self.factors()
        while sign := self.take("×", "/"):
            value = value * self.factors() if sign == "×" else value / self.factors()
        return value

    def factors(self, until=None):
        if self.take("−"):
            return -self.factors()
        value = self.power()
        while self.next not in {*ENDS, until, "|" if self.in_bars else ""}:
            value = value * self.power()
        return value

    def power(self):
        value = self.atom()
        if raised := self.take(*POWERS):
            return value ** POWERS[raised]
        return value ** self.atom() if self.take("^") else value

    def atom(self):
        token = self.tokens.pop(0)
        if token in self.names:
            return self.names[token]
        if token in FUNCTIONS:
            return FUNCTIONS[token](self.atom())
        if token == "Σ":
            return np.sum(self.factors(until="Σ"))
        if token == "−":
            return -self.atom()
        if token == "(":
            value = self.sum()
            assert self.take(")")
            return value
        if token == "|":
            self.in_bars = True
            value = self.sum()
            self.in_bars = False
            assert self.take("|")
            return np.abs(value)
        return float(token.replace("−", "-"))
