"""Where a report cuts a table or a list short, and that it says so."""

import html
import re

import numpy as np
import pandas as pd
import pytest

from model.export.report import Picture, Report
from model.results.analysing import analyse
from model.views.sheet import Heading, Sheet
from tests.shown.results import analysed

REST = "The rest is in the workbook."


def tables(report):
    text = report.html(Picture("", b""), [])
    return [
        [
            [html.unescape(cell) for cell in re.findall(r"<t[dh]\b[^>]*>(.*?)</t[dh]>", row, re.S)]
            for row in re.findall(r"<tr>(.*?)</tr>", table, re.S)
        ]
        for table in re.findall(r'<table class="sheet".*?</table>', text, re.S)
    ]


@pytest.mark.parametrize(
    ("rows", "columns", "widths"),
    [(300, 1, [1]), (301, 1, [1]), (2, 7, [7]), (2, 8, [7, 1]), (2, 21, [7] * 3), (2, 22, [7] * 3)],
)
def test_a_page_holds_300_rows_and_three_tables_of_seven_columns(trial, rows, columns, widths):
    report = Report(analysed(trial, "gain ~ dose"))
    headings = tuple(Heading(f"c{c}") for c in range(columns))
    lines = [(Heading(f"r{r}"), tuple(f"r{r}c{c}" for c in range(columns))) for r in range(rows)]
    vars(report)["sheets"] = [Sheet("Long", headings, tuple(lines))]
    found = tables(report)
    assert [name for head, *_ in found for name in head[1:]] == [
        f"c{c}" for c in range(sum(widths))
    ]
    assert [len(head) - 1 for head, *_ in found] == widths
    for head, *body in found:
        if rows == 301 or columns == 22:
            assert body.pop() == [REST] + [""] * (len(head) - 1)
        assert body == [[f"r{r}", *(f"r{r}{c}" for c in head[1:])] for r in range(min(rows, 300))]


@pytest.mark.parametrize(
    ("count", "said"),
    [
        (1, "1 row is excluded from the fit (row 2)."),
        (3, "3 rows are excluded from the fit (rows 2, 3 and 4)."),
        (30, "28, 29, 30 and 31)."),
        (32, "29, 30, 31 and 2 more)."),
    ],
)
def test_excluded_rows_are_listed_up_to_thirty(trial, count, said):
    document = analysed(trial, "gain ~ dose").document.excluding(np.arange(1, count + 1))
    assert Report(analyse(document)).data[-1].endswith(said)


def test_held_out_rows_are_counted_and_not_listed(trial):
    analysis = analysed(trial, "gain ~ dose", test=0.25)
    fitted = analysis.model.n
    assert Report(analysis).data == [
        "The data were entered or generated in Leastwise.",
        f"Fitted to {fitted} rows, with {36 - fitted} held out for testing.",
    ]


def test_a_long_receipt_counts_the_lines_that_it_leaves_out(write):
    notes = "".join(f"# note {n}\n" for n in range(40))
    rows = "".join(f"{n},{n * n}\n# stopped at {n}\n" for n in range(45))
    analysis = analysed(write(notes + "x,y\n" + rows), "y ~ x")
    whole = list(analysis.document.receipt.lines)
    assert len(whole) > 31
    assert Report(analysis, with_notes=True).data == [
        *whole[:30],
        f"… and {len(whole) - 30} more.",
    ]


def test_a_title_names_three_predictors_and_counts_the_rest(trial):
    assert Report(analysed(trial, "gain ~ 1")).title == "gain"
    assert Report(analysed(trial, "gain ~ dose + heat + w")).title == "gain from dose, heat and w"
    many = Report(analysed(trial, "gain ~ dose + heat + w + noise"))
    assert many.title == "gain from dose, heat, w and 1 more"
    components = Report(analysed(trial, "dose + heat", method="pca", k=1))
    assert components.title == "Principal components of dose and heat"


def test_the_methods_name_twelve_predictors_and_count_the_rest():
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(20, 14)), columns=[*"abcdefghijklmy"]
    )
    said = Report(analysed(frame, "y ~ " + " + ".join("abcdefghijklm"))).paragraphs["methods"]
    assert "from a, b, c, d, e, f, g, h, i, j, k, l and 1 more by" in said
