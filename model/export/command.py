"""The command line that gives the same fit."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from model.core import limits
from model.core.expressions.tree import Name, names_in, source
from model.data.receipt import Receipt
from model.descent.optimisers import OPTIMISERS
from model.descent.run import Run
from model.document.document import Document
from model.fitting.formula import formula_text
from model.fitting.spec import Spec, plain_term
from model.methods.curve.equations import split_predictors
from model.results.analysis import Analysis
from model.views.descent import DescentOptions

Option = tuple[str, object]  # a value of True is a flag; None and False leave the option out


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
    if changed or document.filters or spec.without or not as_read:
        return True
    if spec.method == "curve":
        # Typed again, a parameter that has the name of one of the file's columns would be that.
        parameters = set(names_in(spec.curve)) - set(spec.predictors) if spec.curve else set()
        numeric, by = split_predictors(spec, table)
        return bool(parameters & set(receipt.columns)) or spec.predictors != [
            *numeric,
            *filter(None, [by]),
        ]
    if "formula" in analysis.method.offers:
        return sum(map(len, spec.terms)) > limits.FORMULA_PARTS // 10
    return spec.terms != tuple(map(plain_term, spec.predictors))


def command(analysis: Analysis, run: Run | None = None, saved_as: str | None = None) -> str:
    document, spec, kind = analysis.document, analysis.spec, analysis.method.analysis
    whole = needs_project(analysis)
    options: list[Option] = [("--seed", spec.seed or None)]
    if whole:
        verb, options = "fit", []
    elif kind == "classification":
        verb = "classify"
        options = [*_classifying(spec, "text" in analysis.offers), *options]
    elif kind in ("clustering", "factoring"):
        verb = "cluster" if kind == "clustering" else "factors"
        options = [
            *(("-x", name) for name in spec.predictors),
            ("-k", spec.k),
            ("--method", spec.method == "pca" and "pca"),
            ("--no-rotation", "rotate" in analysis.offers and not spec.rotate),
            *options,
        ]
    else:
        verb, options = "fit", [*_fitting(analysis), *options]
    if run:
        options += _descending(run.asked)
    if whole or not document.receipt:
        words = [saved_as or project_name(document)]
    else:
        words = [document.receipt.name]
        options += _reading(document.receipt)
    for name, value in options:
        if value is True:
            words.append(name)
        elif value is not None and value is not False:
            words += [f"{name}={value}"] if str(value).startswith("-") else [name, str(value)]
    return shlex.join(["leastwise", verb, *words])


def _fitting(analysis: Analysis) -> Iterator[Option]:
    spec, offers = analysis.spec, analysis.method.offers
    plain = spec.terms == tuple(map(plain_term, spec.predictors))
    if spec.method == "curve":
        numeric, by = split_predictors(spec, analysis.document.table)
        assert spec.response
        is_column = isinstance(spec.response, Name)
        yield "-y", spec.response_label if is_column else source(spec.response)
        yield from (("-x", name) for name in numeric)
        yield from (("--curve", source(spec.curve) if spec.curve else spec.library), ("--by", by))
        for each in spec.parameters:
            if each.start is not None:
                yield "--fix" if each.fixed else "--start", f"{each.name}={each.start}"
            if (each.low, each.high) != (None, None):
                low, high = ("" if end is None else end for end in (each.low, each.high))
                yield "--bound", f"{each.name}={low}:{high}"
    elif plain and spec.terms and isinstance(spec.response, Name):
        yield from (("-y", spec.response_label), *(("-x", name) for name in spec.predictors))
        yield "--no-intercept", not spec.intercept
    else:
        yield "--formula", formula_text(spec)
    yield "--method", spec.method not in ("ols", "curve") and spec.method
    if spec.weights:
        yield "--sd" if spec.weights_are_deviations else "--weights", source(spec.weights)
    yield "--errors", "errors" in offers and spec.errors != "classical" and spec.errors
    yield "--penalty", "penalty" in offers and spec.penalty
    yield "--mix", "mix" in offers and spec.mix
    yield "--test", "split" in offers and (spec.test or None)
    yield "--folds", "folds" in offers and (spec.folds or None)


def _descending(asked: DescentOptions) -> Iterator[Option]:
    yield "--descent", asked.optimiser in OPTIMISERS and asked.optimiser
    for name in ("loss", "scaling", "rate", "decay", "steps", "momentum", "batch"):
        yield (
            f"--{name}",
            getattr(asked, name) != getattr(DescentOptions(), name) and getattr(asked, name),
        )


def _classifying(spec: Spec, text: bool) -> Iterator[Option]:
    yield "-y", spec.response_label
    yield from (("--text" if text else "-x", name) for name in spec.predictors)
    yield "--method", spec.method.removesuffix("-classifier")
    yield from (("--folds", spec.folds or None), ("--strength", spec.strength))
    yield "--regulariser", spec.regulariser != "l2" and spec.regulariser
    yield "--mix", spec.regulariser == "elasticnet" and spec.mix
    yield from (("--tokens", spec.tokens), ("--counts", not spec.tfidf))


def _reading(receipt: Receipt) -> Iterator[Option]:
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
