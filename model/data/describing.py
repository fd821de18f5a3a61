"""A column, in a few words."""

import numpy as np

from model.core.expressions.tree import label
from model.core.text.numbers import value_text
from model.core.text.phrases import count
from model.data.table import Table, is_missing


def describe(table: Table, name: str) -> str:
    column, values, present = table[name], table.values(name), table.present()
    missing = is_missing(values)
    known = values[present & ~missing] if missing.any() or not present.all() else values
    lines = [column.title + (f" = {label(column.expression)}" if column.expression else "")]
    if column.kind == "text":
        distinct = len(set(known[:100_000].tolist()))
        lines.append(
            f"Text, {'at least ' * (len(known) > 100_000)}{count(distinct, 'different value')}"
        )
    elif len(known):
        low, high = (value_text(float(end), column.kind) for end in (known.min(), known.max()))
        lines.append(f"{column.kind.capitalize()}s from {low} to {high}")
    return "\n".join([*lines, f"{np.count_nonzero(missing & present):,} missing"])
