"""The command in a report goes back to the same sheet, table and clock, or else to a project."""

import shlex

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from pytest import approx

from model.document import edits
from model.export.report import Report
from model.results.analysing import analyse
from tests.shown.results import analysed, changed

X, Y = [1, 2, 3, 4], [2, 5, 6, 9]


@pytest.fixture
def again(result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def again(path, formula="y ~ x", **options):
        command = Report(analysed(path, formula, **options)).paragraphs["command"]
        return command, result(*shlex.split(command)[1:])

    return again


def slope(found):
    return found["terms"][1]["estimate"]


@pytest.mark.parametrize("names", [["only"], ["first", "second run"]])
def test_the_sheet_is_named_where_there_is_a_choice(again, tmp_path, names):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        for times, name in enumerate(names, 1):
            page = book.add_worksheet(name)
            page.write_column(0, 0, ["x", *X])
            page.write_column(0, 1, ["y", *(times * y for y in Y)])
    command, found = again(path, sheet=names[-1])
    assert command == "leastwise fit book.xlsx -y y -x x" + " --sheet 'second run'" * (times > 1)
    assert slope(found) == approx(times * np.polyfit(X, Y, 1)[0])


@pytest.mark.parametrize(("table", "rows"), [(1, slice(3)), (2, slice(3, 6)), (0, slice(6))])
def test_the_table_is_named_and_so_is_joining_them(again, write, table, rows):
    path = write("x,y\n1,2\n2,4\n3,7\n\n\nRun 2\nx,y\n10,20\n30,50\n40,90\n")
    command, found = again(path, table=table)
    x, y = np.array([[1, 2, 3, 10, 30, 40], [2, 4, 7, 20, 50, 90]])[:, rows]
    assert slope(found) == approx(np.polyfit(x, y, 1)[0])
    assert command.endswith(f" --table {table}")


@pytest.mark.parametrize(("clock", "a_day"), [("hours", 24), ("minutes", 1440)])
def test_the_clock_is_read_in_the_same_unit(again, write, clock, a_day):
    command, found = again(write("x,y\n1:00,2\n2:00,5\n3:00,6\n4:00,9\n"), clock=clock)
    assert command.endswith(f" --clock {clock}")
    assert slope(found) == approx(a_day * np.polyfit(X, Y, 1)[0])


@pytest.mark.parametrize("rotation", [True, False])
def test_factors_are_left_unrotated_only_if_they_were(again, saved, rotation):
    rng = np.random.default_rng(2)
    values = rng.normal(size=(80, 2)) @ [[1, 1, 1, 0.4, 0.3, 0.5], [0.2, 0.4, 0.3, 1, 1, 1]]
    path = saved(pd.DataFrame(values + rng.normal(0, 0.6, (80, 6)), columns=list("abcdef")))
    command, found = again(path, None, method="factors", k=2, rotation=rotation)
    assert ("--no-rotation" in command.split()) != rotation
    # Unrotated, maximum likelihood's loadings are orthogonal once divided by the uniquenesses.
    first, second = np.transpose([each["loadings"] for each in found["variables"]])
    assert (abs(np.sum(first * second / (1 - first**2 - second**2))) > 1e-3) == rotation


def test_a_plain_fit_has_a_plain_command(again, saved, trial):
    path = saved(trial)
    assert again(path, "gain ~ dose + site")[0] == (
        "leastwise fit table1.csv -y gain -x dose -x site"
    )
    texts = saved(pd.DataFrame({"note": ["win cash now", "see you soon"] * 5, "y": ["a", "b"] * 5}))
    command = Report(analysed(texts, y="y", text="note", method="naive-bayes")).paragraphs[
        "command"
    ]
    assert command == "leastwise classify table2.csv -y y --text note --method naive-bayes"
    assert again(path, "gain ~ dose", method="huber")[0].endswith("-x dose --method huber")
    assert shlex.split(again(path, "log(gain) ~ dose")[0])[3:] == ["--formula", "log(gain) ~ dose"]


def test_work_done_by_hand_sends_the_command_to_a_project(saved, trial):
    first = analysed(saved(trial), "gain ~ dose")
    document, row = first.document, np.array([3])
    assert Report(first).paragraphs["lead"] == "This command gives the same results"
    for edited in (
        document.excluding(row),
        edits.delete_rows(document, row),
        edits.type_cells(document, "gain", row, ["1"], "."),
        edits.add_filter(document, "dose", ">", "3", "."),
        edits.rename_column(document, "dose", "amount"),
        changed(first, without=(3,)).document,
    ):
        said = Report(analyse(edited)).paragraphs
        assert said["command"] == "leastwise fit table1.leastwise"
        assert said["lead"].endswith("as it now stands is saved as table1.leastwise")
    said = Report(analyse(edited), saved_as="my work.leastwise").paragraphs
    assert said["command"] == "leastwise fit 'my work.leastwise'" and "saved" not in said["lead"]
    unread = Report(analysed(trial, "gain ~ dose"))
    assert unread.paragraphs["command"] == "leastwise fit data.leastwise"
