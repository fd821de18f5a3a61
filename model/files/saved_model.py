"""A fitted model as JSON."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from model.core import limits
from model.core.arrays import Ids
from model.core.translation import _
from model.files import plain
from model.files.writing import write_text
from model.fitting.model import Model
from model.fitting.spec import Spec
from model.reading.errors import reading
from model.results.analysis import Analysis

FORMAT = "leastwise-model"
MARK = re.compile(rb'"format"\s*:\s*"leastwise-model"')


@dataclass(frozen=True)
class Training:
    source: str | None = None
    rows: str | None = None
    filtered_on: tuple[str, ...] = ()


@dataclass(frozen=True)
class SavedModel:
    """Only `model` is used again; the rest is for people and for other programs."""

    equation: str = ""
    notices: tuple[str, ...] = ()  # their codes
    trained_on: Training | None = None
    model: Any = None


def save_model(path: Path, analysis: Analysis) -> None:
    result, document, rows = analysis.require_result(), analysis.document, analysis.training
    trained_on = Training(
        document.receipt.name if document.receipt else None,
        _ranges(rows.ids + 1) if rows else None,
        tuple(dict.fromkeys(each.column for each in document.filters)),
    )
    codes = tuple(dict.fromkeys(notice.code for notice in result.notices))
    model = replace(result.model, conventions=document.conventions)
    write_text(
        path, plain.dumps(FORMAT, vars(SavedModel(result.equation, codes, trained_on, model)))
    )


def is_model(path: Path) -> bool:
    """By its content, as JSON may be a table of records too."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(400)
            file.seek(max(path.stat().st_size - 2**20, 0))  # another tool may have sorted its keys
            return head.lstrip().startswith(b"{") and bool(MARK.search(head + file.read()))
    except OSError:
        return False


def load_model(path: Path) -> Model:
    with reading(path):
        limits.check_bytes(path.stat().st_size)
        content = plain.loads(path.read_bytes(), FORMAT)
        return restored(plain.from_plain(SavedModel, content, "model").model)


def restored(content: Any) -> Model:
    if not isinstance(content, Mapping):
        raise plain.Damaged("model")
    kind = plain.from_plain(Spec, content.get("spec")).method.model
    model = plain.from_plain(kind, content, "model")
    spec, inputs = model.spec, model.inputs
    described = set(spec.columns) <= set(inputs) and all(
        (i.kind == "text") == isinstance(i.typical, str) for i in inputs.values()
    )
    if not (described and model.is_whole()):
        raise plain.Damaged(_("its parts do not agree"))
    return model


def _ranges(numbers: Ids) -> str:
    """As in a print dialog: 1-4,7,9-12."""
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    firsts = numbers[np.append(0, breaks + 1)].tolist()
    lasts = numbers[np.append(breaks, -1)].tolist()
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
