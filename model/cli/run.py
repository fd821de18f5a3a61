"""What each command does."""

import importlib
import sys
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from model.cli.specs import classifier_spec, named_columns, source_name, spec_for, structure_spec
from model.core.notices import Refusal
from model.core.text.names import file_name
from model.data.receipt import Purpose, ReadOptions
from model.descent.race import Course, Race
from model.descent.run import Run
from model.document.document import Document
from model.export import summary
from model.export.steps import save_steps
from model.files.opening import open_document
from model.files.saved_model import load_model, save_model
from model.files.tables import write_csv
from model.files.targets import check_target
from model.fitting.spec import Spec
from model.methods.analysing import analyse
from model.methods.classifiers.result import Classification
from model.results.analysis import Analysis
from model.results.prediction import predict_document
from model.results.regression import Regression
from model.views.descent import DescentOptions

if TYPE_CHECKING:
    from model.export.report import Report

# Each option that writes a file, and the kind of file that it may replace.
EXPORTS = {
    "save": "model",
    "plot": "plot",
    "report": "report",
    "code": "code",
    "gif": "animation",
    "trace": "steps",
}


class Drawing(Protocol):
    """The exports that need Qt. The caller supplies them, and only when one is asked for."""

    def save_plot(self, analysis: Analysis, path: Path) -> None: ...

    def save_report(self, path: Path, report: "Report") -> None: ...

    def save_animation(self, analysis: Analysis, race: Race, path: Path) -> None: ...


Draw = Callable[[], Drawing]


def fit(arguments: Namespace, draw: Draw) -> None:
    analysis = _analyse(arguments, spec_for)
    race = _descend(analysis, arguments)
    if race and arguments.gif:
        draw().save_animation(analysis, race, arguments.gif)
    if race and arguments.trace:
        save_steps(arguments.trace, race)
    _deliver(analysis, arguments, draw, race.runs[0] if race else None)


def classify(arguments: Namespace, draw: Draw) -> None:
    analysis = _analyse(arguments, classifier_spec)
    assert isinstance(analysis, Classification)
    _deliver(analysis if arguments.method else analysis.best(), arguments, draw)


def find_structure(arguments: Namespace, draw: Draw) -> None:
    _deliver(_analyse(arguments, structure_spec), arguments, draw)


def _analyse(arguments: Namespace, spec_of: Callable[[Document, Namespace], Spec]) -> Analysis:
    _check_exports(arguments)
    writes_cells = bool(arguments.report and arguments.report.suffix.lower() == ".xlsx")
    document = _open(arguments, Purpose(named_columns(arguments), spellings=writes_cells))
    analysis = analyse(document.with_spec(spec_of(document, arguments)))
    if not analysis.training or not analysis.model:
        raise Refusal(f"{source_name(arguments)}: {analysis.problem or 'it holds no data to fit.'}")
    return analysis


def _check_exports(arguments: Namespace) -> None:
    """Before any work, so that a refusal leaves nothing half done."""
    taken: dict[Path, str] = {}
    for option, kind in EXPORTS.items():
        if path := vars(arguments).get(option):
            check_target(path, kind, [arguments.file])
            if other := taken.get(path.resolve()):
                raise Refusal(f"{file_name(path)} is also given to --{other}; use another name.")
            taken[path.resolve()] = option


def _deliver(analysis: Analysis, arguments: Namespace, draw: Draw, run: Run | None = None) -> None:
    said = (summary.analysis_json if arguments.json else summary.analysis_text)(analysis, run)
    if arguments.plot:
        draw().save_plot(analysis, arguments.plot)
    if arguments.report:
        from model.export.report import Report
        from model.export.workbook import save_workbook

        save = save_workbook if arguments.report.suffix.lower() == ".xlsx" else draw().save_report
        save(arguments.report, Report(analysis, run, arguments.with_notes))
    if arguments.code and analysis.model:
        from model.export.code import save_code  # its libraries are slow to import

        save_code(arguments.code, analysis.model)
    if arguments.save:
        save_model(arguments.save, analysis)
    print(said)


def _descend(analysis: Analysis, arguments: Namespace) -> Race | None:
    given = {
        name: vars(arguments)[name]
        for name in ("rate", "steps", "loss", "scaling", "decay", "momentum", "batch", "seed")
    }
    given |= {
        "optimiser": arguments.descent,
        "scaling": "none" if arguments.no_scale else arguments.scaling,
    }
    given = {name: value for name, value in given.items() if value is not None}
    if not (set(given) - {"seed"} or arguments.gif or arguments.trace):
        return None
    if not isinstance(analysis, Regression):
        raise Refusal(f"Gradient descent does not apply to the method {analysis.spec.method}.")
    return Course(analysis).race((DescentOptions(**given),))


def predict(arguments: Namespace, draw: Draw) -> None:
    model = load_model(arguments.model)
    purpose = Purpose(tuple(model.spec.predictors), model.conventions)
    document = _open(arguments, purpose)
    table, predictions = predict_document(model, document)
    notices = predictions.notices
    if arguments.json:
        print(summary.predictions_json(predictions, notices))
        return
    write_csv(
        sys.stdout.buffer, predictions.beside(table), np.arange(table.size), document.decimal_mark
    )
    if notices:
        print(summary.notices_text(notices), file=sys.stderr)


COMMANDS = {
    "fit": fit,
    "predict": predict,
    "classify": classify,
    "cluster": find_structure,
    "factors": find_structure,
}


def _open(arguments: Namespace, purpose: Purpose) -> Document:
    codes: dict[str, tuple[float, ...]] = {}
    for column, code in arguments.missing:
        codes[column] = (*codes.get(column, ()), code)
    options = ReadOptions(
        encoding=arguments.encoding,
        separator=arguments.separator,
        quoting=arguments.quotes,
        decimal=arguments.decimal,
        header_row=arguments.header_row,
        date_order=arguments.date_order,
        sheet=arguments.sheet,
        table=arguments.table,
        kinds=dict(arguments.type),
        keep_totals=arguments.keep_totals,
        keep_rows=arguments.keep_rows,
        missing=codes.pop("", ()),
        missing_in=codes,
        clock=arguments.clock,
    )
    with ThreadPoolExecutor(1) as beside:  # every result needs it, and it is slow to load
        beside.submit(importlib.import_module, "scipy.special")
        return open_document(arguments.file, options, purpose)[0]
