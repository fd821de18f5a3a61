"""A fitted model as JSON."""

from pathlib import Path
from typing import Any

import numpy as np

from model import limits
from model.analyses.analysis import Analysis
from model.arrays import Ids
from model.curves.model import CurveModel
from model.files import plain
from model.files.writing import write_text
from model.methods import METHODS
from model.methods.factors import Factors
from model.methods.k_means import Clusters
from model.methods.logistic import LogisticModel
from model.models.base import Model
from model.models.classifier import Classifier
from model.models.linear import LinearModel
from model.notices import Refusal
from model.reading.errors import reading

FORMAT, VERSION = "leastwise-model", 1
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
        "notes": [notice.text for notice in analysis.notices],
        "trained_on": {"source": receipt and receipt.name, "rows": rows and _ranges(rows.ids + 1)},
        **stored(analysis.model),
    }
    write_text(path, plain.dumps(FORMAT, VERSION, content))


def stored(model: Model) -> dict[str, Any]:
    return {
        "kind": next(name for name, kind in KINDS.items() if type(model) is kind),
        "model": model,
    }


def is_model(path: Path) -> bool:
    return path.suffix.lower() == ".json"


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
