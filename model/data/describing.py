"""A column, in a few words."""

import numpy as np

from model.core.expressions.tree import label
from model.core.text.numbers import value_text
from model.core.translation import _, ngettext
from model.data.table import Table, is_missing

RANGES = {
    "number": _("Numbers from {low} to {high}"),
    "date": _("Dates from {low} to {high}"),
    "time": _("Times from {low} to {high}"),
}


def describe(table: Table, name: str) -> str:
    column, values, present = table[name], table.values(name), table.present()
    missing = is_missing(values)
    known = values[present & ~missing] if missing.any() or not present.all() else values
    lines = [column.title + (f" = {label(column.expression)}" if column.expression else "")]
    if column.kind == "text":
        distinct = len(set(known[:100_000].tolist()))
        text = (
            ngettext(
                "Text, at least {n} different value",
                "Text, at least {n} different values",
                distinct,
            )
            if len(known) > 100_000
            else ngettext("Text, {n} different value", "Text, {n} different values", distinct)
        )
        lines.append(text.format(n=f"{distinct:,}"))
    elif len(known):
        low, high = (value_text(float(end), column.kind) for end in (known.min(), known.max()))
        lines.append(RANGES[column.kind].format(low=low, high=high))
    n = int(np.count_nonzero(missing & present))
    return "\n".join([*lines, ngettext("{n} missing", "{n} missing", n).format(n=f"{n:,}")])
