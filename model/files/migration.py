"""Version 1 of a project or a model, as version 2. Estimates are carried over untouched."""

from dataclasses import fields, replace
from typing import Any

from model.core.expressions.parser import parse_stored
from model.core.expressions.tree import names_in
from model.data.categories import Categories, in_order
from model.data.remarks import WORDED
from model.data.table import Table
from model.fitting.model import Model
from model.fitting.spec import Spec
from model.methods.registry import METHODS

Plain = dict[str, Any]
# Version 1 gave every spec the options of every method.
OPTIONS = {
    *("errors", "penalty", "mix", "curve", "library", "parameters"),
    *("tokens", "tfidf", "strength", "regulariser", "k", "rotate"),
}
# And it stored these words, always in English, for why a row was left out.
REASONS = {
    "stands above the data": "above",
    "has more cells than the table has columns": "too-many-cells",
    "is a comment": "comment",
    "repeats the header": "header-again",
    "is a note": "note",
    "is a title or a header": "title",
    "is a note below the data": "note-below",
    "is a total": "total",
    "is a summary": "summary",
    "is a summary of the rows above": "summary-of-above",
    "belongs to another table": "other-table",
}


def from_version_1(content: Plain) -> Plain:
    if "model" in content:
        return _saved_model(content)
    specs = {key: list(map(_spec, content[key])) for key in ("models", "shelved") if key in content}
    saved, receipt = content.get("saved"), content.get("receipt")
    return (
        content
        | specs
        | {"saved": saved and _inner_model(saved), "receipt": receipt and _receipt(receipt)}
        | {"levels_by_character": True}
    )


def _receipt(old: Plain) -> Plain:
    remarks = list(map(_remark, old.get("notices", ())))
    left_out = [
        row | {"reason": REASONS.get(row["reason"], row["reason"])}
        for row in old.get("left_out", ())
    ]
    return _without(old, "notices") | {"remarks": remarks, "left_out": left_out}


def _remark(notice: Plain) -> Plain:
    remedy = notice.get("remedy") or {}
    facts = {"text": notice["text"], "label": remedy.get("label", "")}
    rest = _without(notice, "text", "remedy") | _without(remedy, "label", "target")
    return rest | {"form": WORDED, "facts": facts}


def _inner_model(saved: Plain) -> Plain:
    """A project now holds the model alone. What is unknown moves in, for the reader to name."""
    whole = _saved_model(saved)
    return _without(whole, "model", "equation", "trained_on") | dict(whole["model"])


def _without(plain: Plain, *keys: str) -> Plain:
    return {key: value for key, value in plain.items() if key not in keys}


def _saved_model(content: Plain) -> Plain:
    model = content["model"] | {"spec": _spec(content["model"]["spec"])}
    model["spec"]["orders"] = [
        [name, known["levels"]]
        for name, known in model["inputs"].items()
        if known["kind"] == "text" and list(in_order(known["levels"])) != known["levels"]
    ]
    if "expression" in model:
        model["curve"] = model.pop("expression")
    if "reason" in model.get("uncertainty", ()):
        model["uncertainty"] = _without(model["uncertainty"], "reason") or None
    return _without(content, "kind", "notes") | {"model": model}


def _spec(old: Plain) -> Plain:
    spec = {"method": "ols"} | _without(old, *OPTIONS)
    if not (method := METHODS.get(spec["method"])):
        return spec  # the reader names it
    spec["options"] = {f.name: old[f.name] for f in fields(method.options) if f.name in old}
    spec["prose"] = spec.pop("text", False) and "prose" in method.takes
    spec["folds"] = old.get("folds", 0) if "folds" in method.takes else 0
    grouping = spec.pop("grouping", None)
    spec["added"] = [
        term
        for term in old.get("terms", ())
        if any(grouping in names_in(parse_stored(factor["expression"])) for factor in term)
    ]
    return spec


def keeping_level_order(spec: Spec, table: Table, saved: Model | None) -> Spec:
    """So that each category keeps its reference, and so each estimate its meaning."""
    if saved and replace(saved.spec, orders=()) == spec:
        return saved.spec
    names = spec.predictors if spec.method.takes & {"formula", "groups"} else []
    for name in (name for name in names if name in table.names and table[name].kind == "text"):
        if (levels := Categories.of(table.values(name)).levels) != in_order(levels):
            spec = spec.with_order(name, levels)
    return spec
