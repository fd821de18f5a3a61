"""What each command does."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.analysis import Analysis
from model.cells import Cells
from model.choosing import default_predictor, default_response
from model.descent.objective import Bowl
from model.descent.run import Run, Settings
from model.document import Document
from model.files import summary
from model.files.opening import open_document
from model.files.project import is_project
from model.files.reading.receipt import Options
from model.files.saved_model import load_model, save_model
from model.files.tables import write_csv
from model.notices import Refusal
from model.prediction import predict as apply_model
from model.spec import Spec
from model.table import Column, unused_name

Draw = Callable[[Analysis, Path], None]


def fit(arguments: Namespace, draw: Draw) -> None:
    for export in (arguments.save, arguments.plot):
        if export and export.resolve() == arguments.file.resolve():
            raise Refusal(f"{export.name} is the file being read; export under another name.")
    document = _open(arguments)
    analysis = Analysis(document.with_spec(_spec(document, arguments)))
    if not analysis.fit or not analysis.training:
        raise Refusal(f"{arguments.file.name}: {analysis.problem}")
    run = None
    if arguments.descent or arguments.rate or arguments.steps or arguments.no_scale:
        settings = Settings(arguments.rate, arguments.steps, not arguments.no_scale)
        bowl = Bowl(analysis.fit, analysis.training, settings.scaled)
        run = Run(bowl, settings, bowl.flat_start(), analysis.spread)
    if arguments.plot:
        draw(analysis, arguments.plot)
    if arguments.save:
        save_model(
            arguments.save,
            analysis.fit.model,
            analysis.equation,
            [n.text for n in analysis.notices],
        )
    print(summary.fit_json(analysis, run) if arguments.json else summary.fit_text(analysis, run))


def predict(arguments: Namespace, draw: Draw) -> None:
    model = load_model(arguments.model)
    document = _open(arguments)
    table = document.table.taking(document.shown_rows())
    predictions = apply_model(model, table)
    read = document.receipt.notices if document.receipt else ()
    relevant = [n for n in read if not n.columns or set(n.columns) & set(model.spec.columns)]
    notices = [*predictions.notices, *relevant]
    if arguments.json:
        print(summary.predictions_json(predictions, notices))
        return
    for key, values in predictions.columns.items():
        name = unused_name("predicted" if key == "value" else key, table.names)
        table = replace(table, columns=(*table.columns, Column(name, "number", Cells(values))))
    write_csv(sys.stdout.buffer, table, np.arange(table.size))
    if notices:
        print(summary.notices_text(notices), file=sys.stderr)


COMMANDS = {"fit": fit, "predict": predict}


def _open(arguments: Namespace) -> Document:
    options = Options(
        encoding=arguments.encoding,
        separator=arguments.separator,
        quoting=arguments.quotes,
        decimal=arguments.decimal,
        header_row=arguments.header_row,
        date_order=arguments.date_order,
        sheet=arguments.sheet,
        kinds=dict(arguments.type),
        keep_totals=arguments.keep_totals,
    )
    return open_document(arguments.file, options)[0]


def _spec(document: Document, arguments: Namespace) -> Spec:
    table = document.table
    if not arguments.x and not arguments.y and is_project(arguments.file):
        return document.spec
    predictors = list(dict.fromkeys(table.find(name).name for name in arguments.x))
    others = replace(table, columns=tuple(c for c in table.columns if c.name not in predictors))
    response = table.find(arguments.y).name if arguments.y else default_response(others)
    if response is None:
        raise Refusal(f"{arguments.file.name} has no numeric column to use as the response.")
    if response in predictors:
        raise Refusal(f"“{response}” can't be both the response and a predictor.")
    if not predictors:
        predictor = default_predictor(table, response)
        if predictor is None:
            raise Refusal(
                f"{arguments.file.name} has no numeric or date column besides “{response}”;"
                " name one with -x."
            )
        predictors = [predictor]
    return Spec.of(response, *predictors)
