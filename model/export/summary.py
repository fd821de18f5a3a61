"""Results as the command line gives them: as JSON, and as text to read."""

import dataclasses
import json
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import Any

from model.core.notices import Notice
from model.core.text.phrases import shortened
from model.core.translation import _, ngettext
from model.descent.run import Run
from model.descent.verdict import verdict
from model.document.document import Document
from model.methods.linear.means import Means
from model.results.bootstrap import Bootstrap
from model.results.overview import Overview
from model.results.prediction import Predictions
from model.results.result import Result
from model.views.sheet import Heading, Sheet, number_or_none

MOST_LEFT_OUT = 20
LEVELS = {"warning": _("Warning: {text}"), "info": _("Note: {text}")}


@dataclasses.dataclass(frozen=True)
class Extras:
    """What was worked out beside the fit, on request."""

    descent: Run | None = None
    bootstrap: Bootstrap | None = None
    means: Means | None = None


def all_notices(analysis: Result, extras: Extras) -> list[Notice]:
    receipt = analysis.document.receipt
    notices = [*analysis.notices, *([verdict(extras.descent)] if extras.descent else [])]
    notices += extras.bootstrap.notices if extras.bootstrap else []
    if receipt:
        # What concerns only other columns is worth knowing, but casts no doubt on this answer.
        notices += [
            dataclasses.replace(n, level="info") for n in receipt.notices if n not in notices
        ]
        notices.append(Notice("info", "read", receipt.summary))
        left_out = receipt.left_out[:MOST_LEFT_OUT]
        notices += [Notice("info", "left-out", shortened(row.sentence, 120)) for row in left_out]
    return notices


def analysis_json(analysis: Result, extras: Extras) -> str:
    result: dict[str, Any] = {
        "n": analysis.model.n,
        "notices": _notices(all_notices(analysis, extras)),
        "equation": analysis.equation,
        "sentence": analysis.sentence,
        **analysis.as_json(),
    }
    if resampled := extras.bootstrap:
        result["resampling"] = {"resamples": resampled.count, "terms": resampled.sheet.records()}
    if means := extras.means:
        result["means"] = means.means.records()
        result["contrasts"] = means.contrasts.records() if means.contrasts else []
        result["slopes"] = {name: sheet.records() for name, sheet in means.slopes.items()}
    if run := extras.descent:
        last = run.frame(run.last_step)
        estimates = [number_or_none(estimate) for _name, estimate in last.model.estimates]
        result["descent"] = {
            "status": run.status,
            "steps": last.step,
            "rate": run.rate,
            "scaling": run.objective.scaling,
            "estimates": estimates,
        }
    return _dumps(result)


def all_sheets(analysis: Result, extras: Extras) -> list[Sheet]:
    sheets = [*analysis.sheets, *([extras.bootstrap.sheet] if extras.bootstrap else [])]
    sheets += extras.means.sheets if extras.means else []
    if run := extras.descent:
        estimates = run.frame(run.last_step).model.estimates
        rows = tuple((Heading(name), ("" if e is None else e,)) for name, e in estimates)
        sheets.append(
            Sheet(
                _("Descent at step {last_step:,}").format(last_step=run.last_step),
                (Heading(_("Estimate")),),
                rows,
                6,
            )
        )
    return sheets


def analysis_text(analysis: Result, extras: Extras) -> str:
    sheets = all_sheets(analysis, extras)
    about = ngettext(
        "{label}, on {n:,} row. {sentence}", "{label}, on {n:,} rows. {sentence}", analysis.model.n
    ).format(label=analysis.method.label, n=analysis.model.n, sentence=analysis.sentence)
    blocks = [analysis.equation, textwrap.fill(about, 88), *map(sheet_text, sheets)]
    return "\n\n".join([*blocks, notices_text(all_notices(analysis, extras))])


def predictions_json(predictions: Predictions, notices: list[Notice]) -> str:
    columns = {
        key: values.tolist()
        if values.dtype == object
        else list(map(number_or_none, values.tolist()))
        for key, values in predictions.columns.items()
    }
    result: dict[str, Any] = {
        "n": sum(value is not None for value in next(iter(columns.values()))),
        "notices": _notices(notices),
        "predictions": [
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        ],
    }
    if predictions.scores:
        result["metrics"] = predictions.scores.values()
    return _dumps(result)


def notices_text(notices: Iterable[Notice]) -> str:
    return "\n".join(LEVELS[n.level].format(text=n.text) for n in notices)


def sheet_text(sheet: Sheet) -> str:
    grid = [["  " + heading.label, *map(sheet.text, entries)] for heading, entries in sheet.rows]
    if sheet.columns:
        grid.insert(0, [sheet.title, *(column.label for column in sheet.columns)])
    widths = [max(map(_width, cells)) for cells in zip(*grid, strict=True)]
    lines = [] if sheet.columns else [sheet.title]
    for name, *cells in grid:
        if sheet.prose:
            lines.append(f"{name}  {cells[0]}")
            continue
        padded = (
            " " * (w - _width(cell)) + cell for cell, w in zip(cells, widths[1:], strict=True)
        )
        lines.append("  ".join([name + " " * (widths[0] - _width(name)), *padded]).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text
    )


def _notices(notices: Iterable[Notice]) -> list[dict[str, str]]:
    return [{"level": n.level, "code": n.code, "text": n.text} for n in notices]


def _dumps(result: dict[str, Any]) -> str:
    return json.dumps(result, ensure_ascii=False, allow_nan=False)


def overview_json(overview: Overview, document: Document) -> str:
    columns = [
        {"name": c.name, "kind": c.kind, "missing": c.missing, "strength": c.strength}
        for c in overview.ranked
    ]
    notices = _notices(document.receipt.notices if document.receipt else [])
    return _dumps({"n": overview.rows, "columns": columns, "notices": notices})


def overview_text(overview: Overview, document: Document) -> str:
    notices = notices_text(document.receipt.notices if document.receipt else [])
    return f"{sheet_text(overview.sheet())}\n\n{notices}".rstrip()
