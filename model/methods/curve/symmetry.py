"""Of several sets of values that draw the same typed curve, the one that is always given."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np

from model.core.arrays import Floats
from model.core.expressions.tree import Call, Chain, Expression, Name, names_in, renamed
from model.methods.curve.problem import Problem
from model.methods.curve.search import Search
from model.methods.curve.spectrum import is_wave

UPPER = re.compile(r"(?i)top|upper|high|.*max")
LOWER = re.compile(r"(?i)bot(tom)?|lower|low|.*min")
MOST_PASSES = 20
MOST_PAIRED = 8  # past so many parameters, only like parts of the equation trade places


def usual_form(problem: Problem, values: Floats, starts: Mapping[str, float]) -> Floats:
    """Nearest the user's starts; else top above bottom, few negatives, and like parts ascending.

    Only the parameters that are searched for are moved. The linear ones follow, as they are solved
    for again; so a sign or a swap is a symmetry if the curve then comes out the same.
    """
    unbounded = np.full(len(values), np.inf)
    few = replace(problem.sample(60), low=-unbounded, high=unbounded)
    few = replace(few, y=few.y + replace(few, roots=None).misses(values), roots=None)
    search = Search(few, {}, 0)
    places = [problem.names.index(name) for name in search.searched]
    swaps = list(_swaps(problem, search))
    signs = {name: size for name, size in starts.items() if name in problem.names}

    def rank(each: Floats) -> tuple[float, ...]:
        own = dict(zip(problem.names, each.tolist(), strict=True))
        distance = sum(abs(own[n] - s) / (abs(own[n]) + abs(s) or 1) for n, s in signs.items())
        upper, lower = ([v for n, v in own.items() if end.fullmatch(n)] for end in (UPPER, LOWER))
        inverted = bool(upper and lower and upper[0] < lower[0])
        sizes = (float(f"{abs(value):.5g}") for value in each[places])
        return round(distance, 4), inverted, *_negatives(each, places, problem), *sizes

    for _ in range(MOST_PASSES if places else 0):
        moved = _moves(values[places], swaps, is_wave(problem.expression))
        same = search.equivalents(moved, len(swaps))
        inside = [each for each in same if ((each >= problem.low) & (each <= problem.high)).all()]
        best = min([values, *inside], key=rank)
        if best is values:
            break
        values = best
    return values


def _negatives(values: Floats, places: list[int], problem: Problem) -> tuple[int, int]:
    """A wave's amplitude is positive before its phase is."""
    searched = int((values[places] < 0).sum())
    linear = int((values < 0).sum()) - searched
    return (linear, searched) if is_wave(problem.expression) else (searched, linear)


def _moves(point: Floats, swaps: list[list[int]], wave: bool) -> Floats:
    """Every swap first; then each sign, each pair of signs, and for a wave each half turn."""
    unit = np.eye(len(point))
    pairs = [a + b for a, b in combinations(unit, 2)] if len(point) <= MOST_PAIRED else []
    flipped = [point * (1 - 2 * which) for which in (*unit, *pairs)]
    turned = [point - np.pi * which * np.where(point > 0, 1, -1) for which in unit] if wave else []
    return np.array([*(point[order] for order in swaps), *flipped, *turned])


def _swaps(problem: Problem, search: Search) -> Iterator[list[int]]:
    """As orders of the searched parameters."""
    names = search.searched
    trades = list(_like_parts(problem.expression, set(problem.names)))
    if not trades and len(names) <= MOST_PAIRED:
        units = dict(zip(problem.names, search.units.tolist(), strict=True))
        trades = [{a: b, b: a} for a, b in combinations(names, 2) if units[a] == units[b]]
    for trade in trades:
        order = [trade.get(name, name) for name in names]
        if order != names and set(order) == set(names):
            yield [names.index(name) for name in order]


def _like_parts(node: Expression, parameters: set[str]) -> Iterator[dict[str, str]]:
    """Two addends or factors that differ only in their parameters' names."""
    if isinstance(node, Call):
        yield from _like_parts(node.argument, parameters)
    if isinstance(node, Chain):
        for a, b in combinations((each for each in node.operands if not isinstance(each, Name)), 2):
            first, second = names_in(a), names_in(b)
            trade = {x: y for x, y in zip(first, second, strict=False) if x != y}
            if trade and {*trade, *trade.values()} <= parameters and renamed(a, trade) == b:
                yield trade | {y: x for x, y in trade.items()}
        for operand in node.operands:
            yield from _like_parts(operand, parameters)
