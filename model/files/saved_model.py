"""A fitted model as JSON."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from model.core import limits
from model.core.arrays import Ids
from model.core.notices import Refusal
from model.core.text.phrases import listing
from model.files import plain
from model.files.writing import write_text
from model.fitting.linear import LinearModel
from model.fitting.model import Model
from model.methods import METHODS
from model.methods.classifiers.model import Classifier
from model.methods.curve.model import CurveModel
from model.methods.factors.fit import Factors
from model.methods.generalised.fit import LogisticModel
from model.methods.k_means.fit import Clusters
from model.reading.errors import reading
from model.results.analysis import Analysis

FORMAT, VERSION = "leastwise-model", 1
MARK = re.compile(rb'"format"\s*:\s*"leastwise-model"')
KINDS: dict[str, type[Model]] = {
    "linear": LinearModel,
    "curve": CurveModel,
    "logistic": LogisticModel,
    "classifier": Classifier,
    "clusters": Clusters,
    "factors": Factors,
}
KINDS_FOR = {
    "regression": ("linear", "curve"),
    "logistic": ("logistic",),
    "classification": ("classifier",),
    "clustering": ("clusters",),
    "factoring": ("factors",),
}


def save_model(path: Path, analysis: Analysis) -> None:
    """Only `kind` and `model` are read back; the rest is for people."""
    if not analysis.model:
        raise Refusal(analysis.problem)
    receipt, rows = analysis.document.receipt, analysis.training
    content = {
        "equation": analysis.equation,
        "notes": _notes(analysis),
        "trained_on": {"source": receipt and receipt.name, "rows": rows and _ranges(rows.ids + 1)},
        **stored(replace(analysis.model, conventions=analysis.document.conventions)),
    }
    write_text(path, plain.dumps(FORMAT, VERSION, content))


def _notes(analysis: Analysis) -> list[str]:
    """Never those that quote the data: the reader's, or a filter's value."""
    receipt, filters = analysis.document.receipt, analysis.document.filters
    quoting = receipt.notices if receipt else ()
    notes = [n.text for n in analysis.notices if n not in quoting and n.code != "filtered"]
    columns = listing(list(dict.fromkeys(each.column for each in filters)))
    return notes + [f"Only rows that pass a filter on {columns} are used."] * bool(filters)


def stored(model: Model) -> dict[str, Any]:
    return {
        "kind": next(name for name, kind in KINDS.items() if type(model) is kind),
        "model": model,
    }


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
        limits.check_bytes(path.stat().st_size, "it")
        return restored(plain.loads(path.read_bytes(), FORMAT, VERSION))


def restored(content: dict[str, Any]) -> Model:
    kind = KINDS.get(str(content.get("kind")))
    if kind is None:
        raise plain.Damaged("an unknown kind of model")
    model = plain.from_plain(kind, content.get("model"), "model")
    spec, inputs = model.spec, model.inputs
    described = set(spec.columns) <= set(inputs) and all(
        (i.kind == "text") == isinstance(i.typical, str) for i in inputs.values()
    )
    expected = (
        spec.method in METHODS and content["kind"] in KINDS_FOR[METHODS[spec.method].analysis]
    )
    if not (expected and described and model.is_whole()):
        raise plain.Damaged("its parts do not agree")
    return model


def _ranges(numbers: Ids) -> str:
    """As in a print dialog: 1-4,7,9-12."""
    breaks = np.flatnonzero(np.diff(numbers) > 1)
    firsts = numbers[np.append(0, breaks + 1)].tolist()
    lasts = numbers[np.append(breaks, -1)].tolist()
    return ",".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
