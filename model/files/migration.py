"""Version 1 of a project or a model, as version 2. Estimates are carried over untouched."""

from dataclasses import fields
from typing import Any

from model.core.expressions.parser import parse_stored
from model.core.expressions.tree import names_in
from model.methods.registry import METHODS

Plain = dict[str, Any]
# Version 1 gave every spec the options of every method.
OPTIONS = {
    *("errors", "penalty", "mix", "curve", "library", "parameters"),
    *("tokens", "tfidf", "strength", "regulariser", "k", "rotate"),
}


def from_version_1(content: Plain) -> Plain:
    if "model" in content:
        return _saved_model(content)
    specs = {key: list(map(_spec, content[key])) for key in ("models", "shelved") if key in content}
    saved = content.get("saved")
    return content | specs | {"saved": saved and _saved_model(saved)["model"]}


def _saved_model(content: Plain) -> Plain:
    model = content["model"] | {"spec": _spec(content["model"]["spec"])}
    if "expression" in model:
        model["curve"] = model.pop("expression")
    kept = {key: value for key, value in content.items() if key not in ("kind", "notes")}
    return kept | {"model": model}


def _spec(old: Plain) -> Plain:
    spec = {"method": "ols"} | {key: value for key, value in old.items() if key not in OPTIONS}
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
