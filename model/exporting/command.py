"""The command line that gives the same fit."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from model.analyses.analysis import Analysis
from model.curves.equations import split_predictors
from model.data.receipt import Options
from model.descent.optimisers import OPTIMISERS
from model.descent.run import Run
from model.descent.settings import Settings
from model.design.formula import formula_text
from model.editing.document import Document
from model.expressions.tree import source
from model.spec import Spec, plain_term

Option = tuple[str, object]  # a value of True is a flag; None and False leave the option out


def project_name(document: Document) -> str:
    return f"{Path(document.receipt.name).stem if document.receipt else 'data'}.leastwise"


def needs_project(document: Document) -> bool:
    """Whether the fit rests on anything that the source file does not hold."""
    table, receipt = document.table, document.receipt
    if not receipt or not Path(receipt.name).suffix:
        return True
    changed = len(document.altered()) or len(document.removed()) or document.excluded.patches
    made = any(not len(table[name].cells.base) for name in document.spec.columns)
    foreign = not set(document.spec.columns) <= set(receipt.columns)
    return bool(changed or made or foreign or document.filters or document.spec.without)


def command(analysis: Analysis, run: Run | None = None) -> str:
    document, spec, kind = analysis.document, analysis.spec, analysis.method.analysis
    whole = needs_project(document)
    options: list[Option] = [("--seed", spec.seed or None)]
    if kind == "classification":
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
        verb, options = "fit", [] if whole else [*_fitting(analysis), *options]
    if run:
        options += _descending(run.asked)
    if whole or not document.receipt:
        words = [project_name(document)]
    else:
        words = [document.receipt.name]
        options += _reading(document.receipt.asked)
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
        yield from (("-y", spec.response_label), *(("-x", name) for name in numeric))
        yield from (("--curve", source(spec.curve) if spec.curve else spec.library), ("--by", by))
        for each in spec.parameters:
            if each.start is not None:
                yield "--fix" if each.fixed else "--start", f"{each.name}={each.start}"
            if (each.low, each.high) != (None, None):
                low, high = ("" if end is None else end for end in (each.low, each.high))
                yield "--bound", f"{each.name}={low}:{high}"
    elif plain and spec.terms and spec.response_label in analysis.document.table.names:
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


def _descending(asked: Settings) -> Iterator[Option]:
    yield "--descent", asked.optimiser in OPTIMISERS and asked.optimiser
    for name in ("loss", "scaling", "rate", "decay", "steps", "momentum", "batch"):
        yield (
            f"--{name}",
            getattr(asked, name) != getattr(Settings(), name) and getattr(asked, name),
        )


def _classifying(spec: Spec, text: bool) -> Iterator[Option]:
    yield "-y", spec.response_label
    yield from (("--text" if text else "-x", name) for name in spec.predictors)
    yield "--method", spec.method.removesuffix("-classifier")
    yield from (("--folds", spec.folds or None), ("--strength", spec.strength))
    yield "--regulariser", spec.regulariser != "l2" and spec.regulariser
    yield "--mix", spec.regulariser == "elasticnet" and spec.mix
    yield from (("--tokens", spec.tokens), ("--counts", not spec.tfidf))


def _reading(asked: Options) -> Iterator[Option]:
    for name in (
        "sheet",
        "encoding",
        "decimal",
        "header_row",
        "date_order",
        "keep_totals",
        "clock",
    ):
        yield "--" + name.replace("_", "-"), getattr(asked, name)
    yield "--separator", "tab" if asked.separator == "\t" else asked.separator
    yield "--quotes" if asked.quoting else "--no-quotes", asked.quoting is not None
    yield from (("--type", f"{name}={kind}") for name, kind in asked.kinds.items())
    yield from (("--missing", code) for code in asked.missing)
