"""What each command does."""

import importlib
import sys
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from model.cli.specs import category_of, named_columns, source_name, spec_for
from model.core.notices import Refusal
from model.core.text.names import file_name
from model.core.translation import _
from model.data.receipt import ReadOptions, Use
from model.descent.race import Course, Race
from model.descent.run import Run
from model.document.document import Document
from model.export import summary
from model.export.steps import save_steps
from model.files.opening import open_document
from model.files.saved_model import load_model, save_model
from model.files.tables import write_csv
from model.files.targets import check_target
from model.methods.linear.means import adjusted_means
from model.results.analysing import analyse
from model.results.analysis import Analysis
from model.results.bootstrap import bootstrap
from model.results.overview import Overview
from model.results.prediction import predict_document
from model.results.result import Result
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


T = TypeVar("T")
Draw = Callable[[], Drawing]


def run(arguments: Namespace, draw: Draw) -> None:
    if own := {"predict": predict, "describe": describe}.get(arguments.command):
        own(arguments)
        return
    say = summary.analysis_json if arguments.json else summary.analysis_text
    print(fit(lambda: open_table(arguments), arguments, draw, say))


def fit(
    source: Callable[[], Document],
    arguments: Namespace,
    draw: Draw,
    render: Callable[[Result, summary.Extras], T],
) -> T:
    """Nothing is written until all that can be refused has been worked out."""
    _check_exports(arguments)
    document = source()
    spec = spec_for(document, arguments)
    try:
        result = analyse(document.with_spec(spec)).require_result()
        if not result.fit:
            raise Refusal(_("it holds no data to fit."))
    except Refusal as refusal:
        raise Refusal(f"{source_name(arguments)}: {refusal}") from refusal
    if not arguments.method and arguments.command == result.command:
        result = result.best()
    race = _descend(result, arguments) if "descent" in arguments else None
    descent = race.runs[0] if race else None
    count = vars(arguments).get("resample")
    category = (text := vars(arguments).get("means")) and category_of(spec, document.table, text)
    means = adjusted_means(result.model, category) if category else None
    rendered = render(
        result, summary.Extras(descent, bootstrap(result, count) if count else None, means)
    )
    if race and arguments.gif:
        draw().save_animation(result, race, arguments.gif)
    if race and arguments.trace:
        save_steps(arguments.trace, race)
    _export(result, arguments, draw, descent)
    return rendered


def _check_exports(arguments: Namespace) -> None:
    """Before any work, so that a refusal leaves nothing half done."""
    taken: dict[Path, str] = {}
    for option, kind in EXPORTS.items():
        if path := vars(arguments).get(option):
            check_target(path, kind, [arguments.file])
            if other := taken.get(path.resolve()):
                raise Refusal(
                    _("{file} is also given to --{other}; use another name.").format(
                        file=file_name(path), other=other
                    )
                )
            taken[path.resolve()] = option


def _export(analysis: Result, arguments: Namespace, draw: Draw, run: Run | None) -> None:
    if arguments.plot:
        draw().save_plot(analysis, arguments.plot)
    if arguments.report:
        from model.export.report import Report
        from model.export.workbook import save_workbook

        save = save_workbook if arguments.report.suffix.lower() == ".xlsx" else draw().save_report
        save(arguments.report, Report(analysis, run, arguments.with_notes))
    if arguments.code:
        from model.export.code import save_code  # its libraries are slow to import

        save_code(arguments.code, analysis.model)
    if arguments.save:
        save_model(arguments.save, analysis)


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
    return Course(analysis).race((DescentOptions(**given),))


def describe(arguments: Namespace) -> None:
    document = open_file(arguments, Use(()))
    response = document.table.find(arguments.y).name if arguments.y else None
    overview = Overview.of(document, response)
    print((summary.overview_json if arguments.json else summary.overview_text)(overview, document))


def predict(arguments: Namespace) -> None:
    model = load_model(arguments.model)
    document = open_file(arguments, Use(tuple(model.spec.predictors), model.conventions))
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


def open_table(arguments: Namespace) -> Document:
    writes_cells = bool(arguments.report and arguments.report.suffix.lower() == ".xlsx")
    return open_file(arguments, Use(named_columns(arguments), spellings=writes_cells))


def open_file(arguments: Namespace, use: Use) -> Document:
    with ThreadPoolExecutor(1) as beside:  # every result needs it, and it is slow to load
        beside.submit(importlib.import_module, "scipy.special")
        return open_document(arguments.file, reading_options(arguments), use)[0]


def reading_options(arguments: Namespace) -> ReadOptions:
    codes: dict[str, tuple[float, ...]] = {}
    for column, code in arguments.missing:
        codes[column] = (*codes.get(column, ()), code)
    return ReadOptions(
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
