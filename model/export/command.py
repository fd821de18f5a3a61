"""The command line that gives the same fit."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from model.core import limits
from model.core.expressions.tree import Name, source
from model.core.notices import Refusal
from model.core.translation import _
from model.data.categories import Categories
from model.data.receipt import Receipt
from model.data.table import Column, Table
from model.descent.optimisers import OPTIMISERS
from model.descent.run import Run
from model.document.document import Document
from model.fitting.formula import formula_text
from model.fitting.spec import Spec, plain_term
from model.methods.linear.least_squares import OLS
from model.results.analysis import Analysis
from model.views.descent import DescentOptions

Word = tuple[str, object]  # a value of True is a flag; None and False leave the option out


def project_name(document: Document) -> str:
    return f"{Path(document.receipt.name).stem if document.receipt else 'data'}.leastwise"


def needs_project(analysis: Analysis) -> bool:
    """Whether the fit rests on anything that the source file and the options can't give."""
    document, spec = analysis.document, analysis.spec
    table, receipt = document.table, document.receipt
    if not receipt or not Path(receipt.name).suffix or "\ufffd" in receipt.name:
        return True
    changed = len(document.altered()) or len(document.removed()) or document.excluded.patches
    as_read = all(table[name].header == name for name in spec.columns)
    if changed or document.filters or document.test_files or spec.without or not as_read:
        return True
    try:
        # The command sees every column of the file, deleted ones too.
        gone = (Column.blank(name) for name in receipt.columns if name not in table.names)
        list(_model_words(spec, replace(table, columns=(*table.columns, *gone))))
    except Refusal:
        return True
    return False


def command(analysis: Analysis, run: Run | None = None, saved_as: str | None = None) -> str:
    document, spec = analysis.document, analysis.spec
    descending = list(_descending(run.asked)) if run else []
    if needs_project(analysis) or not document.receipt:
        words, options = ["fit", saved_as or project_name(document)], descending
    else:
        words = [spec.method.result.command, document.receipt.name]
        options = [*_model_words(spec, document.table), *descending, *_reading(document.receipt)]
    for name, value in options:
        if value is True:
            words.append(name)
        elif value is not None and value is not False:
            words += [f"{name}={value}"] if str(value).startswith("-") else [name, str(value)]
    return shlex.join(["leastwise", *words])


def _model_words(spec: Spec, table: Table) -> Iterator[Word]:
    """It refuses a spec that they can't spell."""
    method = spec.method
    yield from _columns(spec, table)
    for flag in method.flags:
        yield from ((f"--{flag.name}", value) for value in flag.written(spec, table))
    is_implied = method is OLS or any(flag.chooses_method for flag in method.flags)
    yield "--method", not is_implied and method.name
    if spec.weights:
        yield "--sd" if spec.weights_are_deviations else "--weights", source(spec.weights)
    for role in ("exposure", "trials", "cluster"):
        yield f"--{role}", (given := spec.roles[role]) and source(given)
    categories = spec.categories(table)
    for name, levels in (order for order in spec.orders if order[0] in categories):
        present = Categories.of(table.values(name)).levels
        yield from (("--reference", f"{name}={level}") for level in levels if level in present)
    for each, value in spec.settings:
        if each.flag and (each.required or value != each.default):
            yield each.flag, each.kind is bool or value


def _columns(spec: Spec, table: Table) -> Iterator[Word]:
    takes, (numeric, by) = spec.method.takes, spec.split_predictors(table)
    plain = spec.terms == tuple(map(plain_term, spec.explanatory))
    is_column = isinstance(spec.response, Name)
    if "formula" in takes and not (plain and spec.terms and is_column):
        if sum(map(len, spec.terms)) > limits.FORMULA_PARTS // 10:
            raise Refusal(_("The formula is too long to type."))
        yield "--formula", formula_text(spec)
        return
    apart = [by] if by and "groups" in takes else []
    if not (spec.predictors == [*numeric, *apart] if "groups" in takes else plain):
        raise Refusal(_("The terms are not plain columns."))
    if spec.response:
        yield "-y", spec.response_label if is_column else source(spec.response)
    is_prose = spec.prose and len(spec.predictors) == 1 and not numeric
    yield from (("--text" if is_prose else "-x", n) for n in spec.explanatory if n not in apart)
    yield from (("--by", name) for name in apart)
    yield "--no-intercept", not spec.intercept


def _descending(asked: DescentOptions) -> Iterator[Word]:
    yield "--descent", asked.optimiser in OPTIMISERS and asked.optimiser
    for name in ("loss", "scaling", "rate", "decay", "steps", "momentum", "batch"):
        yield (
            f"--{name}",
            getattr(asked, name) != getattr(DescentOptions(), name) and getattr(asked, name),
        )


def _reading(receipt: Receipt) -> Iterator[Word]:
    asked, used = receipt.asked, receipt.used
    yield "--sheet", len(receipt.sheets) > 1 and used.sheet
    yield "--table", bool(receipt.tables) and used.table
    for name in (
        "encoding",
        "decimal",
        "header_row",
        "date_order",
        "keep_totals",
        "keep_rows",
        "clock",
    ):
        yield "--" + name.replace("_", "-"), getattr(asked, name)
    yield "--separator", "tab" if asked.separator == "\t" else asked.separator
    yield "--quotes" if asked.quoting else "--no-quotes", asked.quoting is not None
    yield from (("--type", f"{name}={kind}") for name, kind in asked.kinds.items())
    yield from (("--missing", code) for code in asked.missing)
    for name, codes in asked.missing_in.items():
        yield from (("--missing", f"{name}={code}") for code in codes)
