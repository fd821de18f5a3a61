"""A fit's result with no window around it, for tests that try many cases."""

from dataclasses import replace

import leastwise
from model.results import answers
from model.results.analysing import analyse
from tests.shown.asking import Grid


def analysed(frame, formula=None, **options):
    return leastwise.fit(frame, formula, **options)._result


def changed(analysis, **changes):
    return analyse(analysis.document.with_spec(**changes))


def seen(analysis, **look):
    """The same fit, cut another way."""
    return analysis.looking(replace(analysis.look, **look))


def notice(analysis, code):
    return next((each for each in analysis.notices if each.code == code), None)


def sheets(analysis):
    return {sheet.title: Grid(sheet) for sheet in analysis.sheets}


def forwards(analysis, **typed):
    found, word, _guide = answers.forwards(analysis, typed, ".")
    return [Grid(sheet) for sheet in found], word


def backwards(analysis, **typed):
    found, word, _guide = answers.backwards(analysis, typed, ".")
    return [Grid(sheet) for sheet in found], word
