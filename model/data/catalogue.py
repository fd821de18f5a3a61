"""The words for what the reader has to say. Projects store the keys, so a key never changes."""

from collections.abc import Callable

from model.core.translation import _, ngettext

Counted = Callable[[int], str]

# By code, or by code/form.
REMARKS: dict[str, Counted] = {
    "stray/number": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a number and is left out.",
        "{n} cells in {names} ({quotes}) are not numbers and are left out.",
        n,
    ),
    "stray/number-unit": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a number in {unit} and is left out.",
        "{n} cells in {names} ({quotes}) are not numbers in {unit} and are left out.",
        n,
    ),
    "stray/date": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a date and is left out.",
        "{n} cells in {names} ({quotes}) are not dates and are left out.",
        n,
    ),
    "stray/date-unit": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a date in {unit} and is left out.",
        "{n} cells in {names} ({quotes}) are not dates in {unit} and are left out.",
        n,
    ),
    "stray/time": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a time and is left out.",
        "{n} cells in {names} ({quotes}) are not times and are left out.",
        n,
    ),
    "stray/time-unit": lambda n: ngettext(
        "{n} cell in {names} ({quotes}) is not a time in {unit} and is left out.",
        "{n} cells in {names} ({quotes}) are not times in {unit} and are left out.",
        n,
    ),
    "mostly-values/number": lambda n: _(
        "{names} holds mostly numbers, but is read as text because of {quotes}."
    ),
    "mostly-values/date": lambda n: _(
        "{names} holds mostly dates, but is read as text because of {quotes}."
    ),
    "mostly-values/time": lambda n: _(
        "{names} holds mostly times, but is read as text because of {quotes}."
    ),
    "labelled": lambda n: _("Every value of {names} has a label, so it is read as a category."),
    "serial-dates": lambda n: _(
        "Numbers in {names} are read as a spreadsheet's dates: {quotes} is {read}."
    ),
    "century": lambda n: _(
        "The years in {names} have two digits, and were read as 1950 to 2049, which puts them"
        " decades apart."
    ),
    "midnight": lambda n: _("The times in {names} pass midnight and start again from zero."),
    "two-way-time": lambda n: _(
        "{quotes} in {names} was read as hours and minutes, but could be minutes and seconds."
    ),
    "two-way-number": lambda n: _(
        "{quotes} in {names} was read as {read}, but could be {otherwise}."
    ),
    "two-way-date": lambda n: _(
        "{quotes} in {names} was read as {read}, but could be {otherwise}."
    ),
    "missing-code": lambda n: ngettext(
        "{numbers} in {names} lies far from its other values, and may be a code for “missing”.",
        "{numbers} in {names} lie far from its other values, and may be codes for “missing”.",
        n,
    ),
    "declared-missing": lambda n: _(
        "A note in the file gives {numbers} as a code for “missing”, so it is read as that."
    ),
    "no-header": lambda n: _("No header was found, so the columns are numbered."),
    "short-header": lambda n: ngettext(
        "The header has {n} name, but the rows have {width} cells. If commas mark decimals or"
        " thousands too, the cells must be quoted.",
        "The header has {n} names, but the rows have {width} cells. If commas mark decimals"
        " or thousands too, the cells must be quoted.",
        n,
    ),
    "beside": lambda n: _(
        "Past an empty column, {quoted_names} may be notes beside the table, and not part of it."
    ),
    "cut-off": lambda n: _(
        "The last row stops short, as if the file was cut off; its last value may be incomplete."
    ),
    "open-quote": lambda n: _(
        "A quotation mark in {names} makes one cell of several lines: {quotes}."
    ),
    "hidden-rows": lambda n: ngettext(
        "Row {numbers} of the sheet is hidden there, and is read like the others.",
        "Rows {numbers} of the sheet are hidden there, and are read like the others.",
        n,
    ),
    "further-table": lambda n: _(
        "This is table {place} of {n}; the rows of the others are left out."
    ),
    "joined": lambda n: _(
        "Row {place} of the file ({quotes}) starts a further table with the same header; the"
        " tables are read as one."
    ),
    "remark": lambda n: _(
        "Row {place} of the file has a remark past the last column. Such remarks are not read."
    ),
    "too-many-cells": lambda n: (
        _(
            "Row {place} of the file ({quotes}) has more cells than the table has columns, and is"
            " left out."
        )
        if n == 1
        else _(
            "Row {place} of the file ({quotes}), like {more} more, has more cells than the table"
            " has columns, and is left out."
        )
    ),
    "numbers-left-out/before": lambda n: (
        _(
            "Row {place} of the file ({quotes}) holds numbers, but stands before the data and is"
            " left out."
        )
        if n == 1
        else _(
            "Row {place} of the file ({quotes}), like {more} more, holds numbers, but stands"
            " before the data and is left out."
        )
    ),
    "numbers-left-out/note": lambda n: (
        _(
            "Row {place} of the file ({quotes}) holds numbers, but looks like a note and is left"
            " out."
        )
        if n == 1
        else _(
            "Row {place} of the file ({quotes}), like {more} more, holds numbers, but looks like"
            " a note and is left out."
        )
    ),
    "total/total": lambda n: (
        _("Row {place} of the file ({quotes}) looks like a total, and is left out.")
        if n == 1
        else _(
            "Row {place} of the file ({quotes}), like {more} more, looks like a total, and is"
            " left out."
        )
    ),
    "total/summary": lambda n: _(
        "Row {place} of the file ({quotes}) looks like a summary, and is left out."
    ),
    "total/kept": lambda n: _(
        "Row {place} of the file ({quotes}) is the sum of those above. It is kept; exclude it"
        " if it is a total."
    ),
    "total/many": lambda n: ngettext(
        "{n} row is a total of its neighbours, and is left out.",
        "{n} rows are totals of their neighbours, and are left out.",
        n,
    ),
}


def _keep(n: int) -> str:
    return ngettext("Keep it", "Keep them", n)


REMEDIES: dict[str, Counted] = {
    "stray": lambda n: _("Read as text"),
    "mostly-values/number": lambda n: _("Read as numbers"),
    "mostly-values/date": lambda n: _("Read as dates"),
    "mostly-values/time": lambda n: _("Read as times"),
    "labelled": lambda n: _("Use its codes"),
    "midnight": lambda n: _("Count on"),
    "two-way-time": lambda n: _("Read as minutes"),
    "missing-code": lambda n: _("Treat as missing"),
    "no-header": lambda n: _("Use the first row"),
    "open-quote": lambda n: _("Read quotes as text"),
    "further-table": lambda n: _("Read the next"),
    "too-many-cells": _keep,
    "numbers-left-out": _keep,
    "total": _keep,
}

# The remarks that quote the file, without the quotation.
UNQUOTED: dict[str, Callable[[], str]] = {
    "stray": lambda: _("Some cells could not be read as values, and are left out."),
    "mostly-values": lambda: _("{columns} holds mostly values, but is read as text."),
    "serial-dates": lambda: _("Numbers in {columns} are read as a spreadsheet's dates."),
    "two-way-number": lambda: _(
        "The numbers in {columns} could also be read with the other decimal mark."
    ),
    "two-way-date": lambda: _(
        "The dates in {columns} could also be read with day and month swapped."
    ),
    "two-way-time": lambda: _("The times in {columns} could also be read as minutes and seconds."),
    "open-quote": lambda: _("A quotation mark makes one cell of several lines."),
    "too-many-cells": lambda: _("Rows with more cells than the table has columns are left out."),
    "numbers-left-out": lambda: _("Rows that hold numbers, but look like notes, are left out."),
    "total": lambda: _("Some rows of the file look like totals."),
    "joined": lambda: _("Several tables with the same header are read as one."),
    "further-table": lambda: _("The file holds several tables, of which one is read."),
}

# Why a row is not in the table.
LEFT_OUT: dict[str, Callable[[], str]] = {
    "above": lambda: _("Row {line} of the file stands above the data"),
    "too-many-cells": lambda: _("Row {line} of the file has more cells than the table has columns"),
    "comment": lambda: _("Row {line} of the file is a comment"),
    "header-again": lambda: _("Row {line} of the file repeats the header"),
    "note": lambda: _("Row {line} of the file is a note"),
    "title": lambda: _("Row {line} of the file is a title or a header"),
    "note-below": lambda: _("Row {line} of the file is a note below the data"),
    "total": lambda: _("Row {line} of the file is a total"),
    "summary": lambda: _("Row {line} of the file is a summary"),
    "summary-of-above": lambda: _("Row {line} of the file is a summary of the rows above"),
    "other-table": lambda: _("Row {line} of the file belongs to another table"),
}
