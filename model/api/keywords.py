"""Keywords as the command line's words."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from model.cli.arguments import parse
from model.core.notices import Refusal
from model.core.translation import _
from model.methods.registry import METHODS

ON_UNLESS_SAID = ("intercept", "rotation", "scale")
REPEATED = ("x", "missing", "reference")


def arguments_for(source: str, formula: str | None, options: dict[str, Any]) -> Namespace:
    options = {name: v.item() if isinstance(v, np.bool_) else v for name, v in options.items()}
    key = options.pop("method", None)
    if key is not None and key not in METHODS:
        text = _("There is no method “{name}”; there are {names}.")
        raise Refusal(text.format(name=key, names=", ".join(METHODS)))
    method = METHODS.get(key)
    if formula and (options.get("curve") or (method and "formula" not in method.takes)):
        response, _tilde, columns = formula.rpartition("~")  # these take plain columns alone
        names = [name.strip(" `") for name in columns.split("+")]
        options = {"y": response.strip(" `") or None, "x": names} | options
    else:
        options["formula"] = formula
    words = (word for name, value in options.items() for word in _words(name, value))
    named = [f"--method={method.name}"] if method else []
    arguments = parse([method.result.command if method else "fit", *named, *words, "--", source])
    # What is False makes no word, so the parser has not seen its name.
    known = {*vars(arguments), *ON_UNLESS_SAID, "formula", "counts"}
    if unknown := [name for name, value in options.items() if value is False and name not in known]:
        raise Refusal(_("There is no option “{name}”.").format(name=unknown[0]))
    return arguments


def _words(name: str, value: Any) -> Iterator[str]:
    flag = "-" * min(len(name), 2) + name.replace("_", "-")
    if value is False and name in (*ON_UNLESS_SAID, "quotes"):
        yield f"--no-{name}"
    elif value is True and name not in ON_UNLESS_SAID:
        yield flag
    elif isinstance(value, Mapping):
        yield from (f"{flag}={key}={_spelt(item)}" for key, item in value.items())
    elif pd.api.types.is_list_like(value):
        if name not in REPEATED:
            text = _("“{name}” takes one value, such as a column's name, and not several.")
            raise Refusal(text.format(name=name))
        yield from (f"{flag}={item}" for item in value)
    elif value is not None and not isinstance(value, bool):
        yield f"{flag}={value}"


def _spelt(value: Any) -> str:
    """A pair is a range, whose ends may be open."""
    ends = value if isinstance(value, tuple | list) else [value]
    return ":".join("" if end in (None, np.inf, -np.inf) else str(end) for end in ends)
