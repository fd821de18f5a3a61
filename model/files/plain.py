"""Our frozen values to and from plain JSON, guided by their type annotations.

The reader names the type that it expects, so a file never chooses a class or a function.
"""

import dataclasses
import json
import sys
import types
import typing
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, TypeVar

import numpy as np

from model.core.arrays import Floats, Ids
from model.core.expressions.parser import parse_stored
from model.core.expressions.tree import Call, Chain, Expression, Name, Number, source
from model.core.notices import Refusal, Undefined
from model.core.text.phrases import shortened
from model.core.translation import _
from model.files.migration import from_version_1
from model.fitting.method import Method
from model.fitting.spec import Spec
from model.methods.registry import METHODS

VERSION = 2  # of projects and of models
T = TypeVar("T")
EXPRESSIONS = (Number, Name, Call, Chain)
NOT_OURS = {
    "leastwise-project": (
        _("it is not a Leastwise project, or is damaged"),
        _("it is not a Leastwise project"),
    ),
    "leastwise-model": (
        _("it is not a Leastwise model, or is damaged"),
        _("it is not a Leastwise model"),
    ),
}


class Damaged(Refusal):
    def __init__(self, where: str) -> None:
        super().__init__(_("it is damaged ({where})").format(where=where))


class Unknown(Damaged):
    """To open the file without it would change the work, and say nothing."""

    def __init__(self, what: str) -> None:
        text = _("it holds something that this Leastwise does not know ({what})")
        Refusal.__init__(self, text.format(what=what))


def to_plain(value: Any) -> Any:
    if isinstance(value, EXPRESSIONS):
        return source(value)
    if isinstance(value, Method):
        return value.key
    if isinstance(value, Undefined):
        return None  # its reason is in one language
    if dataclasses.is_dataclass(value):
        return {f.name: to_plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def from_plain(kind: type[T], plain: Any, where: str = "") -> T:
    """A field that the file lacks takes its default, so new settings need no migration."""
    return typing.cast(T, _read(kind, plain, where or kind.__name__.lower()))


def dumps(format: str, content: Mapping[str, Any]) -> str:
    whole = {"format": format, "version": VERSION, **to_plain(content)}
    text = json.dumps(whole, ensure_ascii=False, allow_nan=False, indent=1) + "\n"
    return text.encode(errors="replace").decode()  # Qt's text can hold half of a character


def loads(data: bytes, format: str) -> dict[str, Any]:
    unreadable, other = NOT_OURS[format]
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal(unreadable) from error
    if not isinstance(content, dict) or content.get("format") != format:
        raise Refusal(other)
    version = _read(int, content.get("version"), "version")
    if version > VERSION:
        text = _(
            "it has format version {version}, from a newer Leastwise; this one reads up to {known}"
        )
        raise Refusal(text.format(version=version, known=VERSION))
    content = {key: value for key, value in content.items() if key not in ("format", "version")}
    try:
        return content if version == VERSION else from_version_1(content)
    except (AttributeError, KeyError, TypeError, ValueError, Refusal) as error:
        raise Damaged("contents") from error


def _read(kind: Any, plain: Any, where: str) -> Any:
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any:
        return plain
    if kind is Method:
        return method_named(plain)
    if kind is Undefined:
        if plain is not None:
            raise Damaged(where)
        return Undefined(_("The fit that was saved gave no value for this."))
    if kind in (Floats, Ids):
        return _array(plain, np.float64 if kind == Floats else np.int64, where)
    if origin in (types.UnionType, typing.Union):
        return _one_of(arguments, plain, where)
    if origin is Literal and any(plain == choice for choice in arguments):
        return plain
    if origin is tuple and isinstance(plain, list):
        kinds = [arguments[0]] * len(plain) if arguments[-1] is ... else arguments
        if len(kinds) == len(plain):
            return tuple(_read(k, item, where) for k, item in zip(kinds, plain, strict=True))
    if origin in (Mapping, dict) and isinstance(plain, dict):
        return {key: _read(arguments[1], item, where) for key, item in plain.items()}
    if _is_record(kind, plain):
        hints = _hints(kind)
        if kind is Spec:
            hints = hints | {"options": method_named(plain.get("method")).options}
        if unknown := plain.keys() - hints.keys():
            raise Unknown(f"{where}: {shortened(min(unknown))}")
        fields = {name: _read(hints[name], plain[name], name) for name in hints if name in plain}
        try:
            return kind(**fields)
        except KeyError as code:
            raise Unknown(f"{where}: {shortened(str(code.args[0]))}") from code
        except (TypeError, ValueError) as error:
            raise Damaged(where) from error
    if kind is float and type(plain) in (int, float) and abs(plain) <= sys.float_info.max:
        return float(plain)
    if kind in (int, str, bool, types.NoneType) and type(plain) is kind:
        return plain
    raise Damaged(where)


@cache
def _hints(kind: Any) -> dict[str, Any]:
    hints = typing.get_type_hints(kind)
    return {name: hint for name, hint in hints.items() if name in _field_names(kind)}


def _field_names(kind: Any) -> list[str]:
    return getattr(kind, "_fields", None) or [each.name for each in dataclasses.fields(kind)]


def method_named(key: Any) -> Method:
    if not isinstance(key, str) or key not in METHODS:
        raise Unknown(f"method: {shortened(str(key))}")
    return METHODS[key]


def _one_of(kinds: tuple[Any, ...], plain: Any, where: str) -> Any:
    if set(typing.get_args(Expression)) <= set(kinds) and isinstance(plain, str):
        try:
            return parse_stored(plain)
        except Refusal as mistake:
            raise Damaged(f"{where}: {str(mistake).rstrip('.')}") from mistake
    failures = []
    # The likeliest first, so that the key that is named is not merely another kind's.
    for kind in sorted(kinds, key=lambda kind: -_shared_keys(kind, plain)):
        if kind not in EXPRESSIONS:
            try:
                return _read(kind, plain, where)
            except Damaged as error:
                failures.append(error)
    raise next((each for each in failures if isinstance(each, Unknown)), Damaged(where))


def _shared_keys(kind: Any, plain: Any) -> int:
    return len(plain.keys() & _field_names(kind)) if _is_record(kind, plain) else 0


def _is_record(kind: Any, plain: Any) -> bool:
    return (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")) and isinstance(plain, dict)


def _array(plain: Any, dtype: type, where: str) -> Any:
    try:
        array: Any = np.array(plain, dtype)
    except (TypeError, ValueError, OverflowError) as error:
        raise Damaged(where) from error
    if not array.ndim or not np.isfinite(array).all():
        raise Damaged(where)
    return array
