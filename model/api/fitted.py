"""A fitted model as Python sees it, and the functions that give one."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from model.api.frames import frame_of, predictions_frame, table_of
from model.api.keywords import arguments_for
from model.cli import run
from model.cli.run import Draw
from model.core.notices import Notice, Refusal
from model.core.translation import _
from model.data.receipt import Use
from model.document.document import Document
from model.export import summary
from model.export.templates import render
from model.files.opening import open_document
from model.files.project import is_project, load_project
from model.files.saved_model import load_model, save_model
from model.files.targets import check_target
from model.methods.starting import document_of
from model.reading.read import ANY_USE, NO_OPTIONS
from model.results.analysing import analyse
from model.results.prediction import predict_document
from model.results.result import Result

Data = Any  # a path, or a DataFrame or whatever makes one


class Fitted:
    def __init__(self, result: Result, extras: summary.Extras) -> None:
        self._result, self._extras = result, extras

    @property
    def equation(self) -> str:
        return self._result.equation

    @property
    def terms(self) -> pd.DataFrame:
        """A row for each term, with the columns of the command line's JSON."""
        sheet = self._result.per_term
        columns = ["name", *(column.name for column in sheet.columns)]
        return pd.DataFrame(sheet.records(), columns=columns).set_index("name").astype(float)

    @property
    def metrics(self) -> dict[str, float | None]:
        """Empty for a model that was loaded without its rows."""
        return self._result.per_model().values() if self._result.fit else {}

    @property
    def details(self) -> dict[str, Any]:
        """All that the command line gives as JSON, such as held-out scores and the ANOVA."""
        if not self._result.fit:
            return {}
        return json.loads(summary.analysis_json(self._result, self._extras))

    @property
    def notices(self) -> list[str]:
        return [notice.text for notice in summary.all_notices(self._result, self._extras)]

    def predict(self, data: Data) -> pd.DataFrame:
        """A row for each of the data's, under the same index."""
        model = self._result.model
        use = Use(tuple(model.spec.predictors), self._result.document.conventions)
        predictions = predict_document(model, document_from(data, use))[1]
        _warn(predictions.notices)
        frame = predictions_frame(model, predictions.columns)
        return frame.set_axis(data.index) if isinstance(data, pd.DataFrame) else frame

    def save(self, path: str | os.PathLike[str]) -> None:
        check_target(Path(path), "model", [])
        save_model(Path(path), self._result)

    def __repr__(self) -> str:
        return summary.analysis_text(self._result, self._extras)

    def _repr_html_(self) -> str:
        return render(
            "result.html.jinja",
            result=self._result,
            sheets=summary.all_sheets(self._result, self._extras),
            notices=self.notices,
        )


def document_from(data: Data, use: Use = ANY_USE) -> Document:
    if _is_path(data):
        return open_document(Path(data), purpose=use)[0]
    is_row = isinstance(data, pd.Series | Mapping) and all(
        pd.api.types.is_scalar(value) for _name, value in data.items()
    )
    return document_of(table_of(pd.DataFrame([dict(data)] if is_row else data)))


def read(path: str | os.PathLike[str], options: dict[str, Any]) -> pd.DataFrame:
    if unknown := options.keys() - {"type", "quotes", *vars(NO_OPTIONS)}:
        raise Refusal(_("There is no reading option “{name}”.").format(name=min(unknown)))
    document = run.open_file(arguments_for(os.fspath(path), None, options), ANY_USE)
    _warn(document.receipt.notices if document.receipt else ())
    return frame_of(document.table.taking(document.shown_rows()))


def fit(data: Data, formula: str | None, options: dict[str, Any], draw: Draw) -> Fitted:
    name = os.fspath(data) if _is_path(data) else _("The DataFrame")
    arguments = arguments_for(name, formula, options)
    if _is_path(data):
        return run.fit(lambda: run.open_table(arguments), arguments, draw, Fitted)
    if run.reading_options(arguments) != NO_OPTIONS:
        raise Refusal(_("A DataFrame is already read, so reading options don't apply."))
    return run.fit(lambda: document_from(data), arguments, draw, Fitted)


def load(path: str | os.PathLike[str]) -> Fitted:
    file = Path(path)
    document = load_project(file)[0] if is_project(file) else Document.of_model(load_model(file))
    return Fitted(analyse(document).require_result(), summary.Extras())


def _is_path(data: Data) -> bool:
    return isinstance(data, str | os.PathLike)


def _warn(notices: Iterable[Notice]) -> None:
    """A DataFrame has no other place for them."""
    for notice in notices:
        if notice.level == "warning":
            warnings.warn(notice.text, stacklevel=4)
