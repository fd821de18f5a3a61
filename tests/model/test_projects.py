import errno
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from python_calamine import CalamineWorkbook

from model.core import limits
from model.core.notices import Refusal
from model.data.table import Table
from model.document import edits
from model.files.autosave import Autosave
from model.files.project import load_project, save_project
from model.files.tables import save_table
from model.methods.starting import document_of
from model.reading.read import read_pasted, read_table
from model.views.display import Display
from model.views.view import Line
from tests.helpers import spec_of

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXT = (
    "Trial 7\nsite;day;dose;yield\n=A1;2020-01-30;1;2,5\n東;2020-02-03;2;4,5\nb;;3;<0,1\n"
    "b;2020-03-01;4;8,25\nc;2020-03-02;5;9\nc;2020-03-09;6;30\n"
)
DISPLAY = Display(
    residuals="sticks", my_line=Line(0.0, 1.0, 2.0, 3.5), ranges=((0.0, 9.0), (-1.0, 40.0))
)


def worked_on():
    document = document_of(*read_pasted(TEXT))
    document = replace(
        document,
        specs=(spec_of("yield", "day"), spec_of("yield", "dose", name="By dose")),
        active=1,
    )
    document = edits.paste(
        document, np.array([], int), 0, [["new", "2020-04-01", "7", "0.1", "note"]], "."
    )
    document = edits.type_cells(document, "yield", np.array([0, 6]), ["2.25", "14"], ".")
    document = edits.compute_column(
        edits.delete_rows(document, np.array([4])), "root", "sqrt(dose)"
    )
    return edits.add_filter(edits.sort(document, "site", True), "dose", "<", "100", ".").excluding(
        np.array([5])
    )


def everything(document):
    table, ids = document.table, np.arange(document.table.size)
    columns = [
        (c.name, c.kind, c.unit, c.expression, table.values(c.name), c.strays.take(ids))
        for c in table.columns
    ]
    rows = document.shown_rows(), document.altered(), document.excluded.take(ids)
    return columns, rows, document.specs, document.active, document.filters, document.receipt


def test_a_project_comes_back_exactly(tmp_path):
    save_project(tmp_path / "p.leastwise", worked_on(), DISPLAY)
    document, display = load_project(tmp_path / "p.leastwise")
    np.testing.assert_equal(everything(document), everything(worked_on()))
    assert display == DISPLAY
    assert document.reverted().table.values("yield")[0] == 2.5


def test_version_1_files_still_open(result):
    document, display = load_project(FIXTURES / "version-1.leastwise")
    *now, receipt = everything(worked_on())
    np.testing.assert_equal(everything(document)[:-1], now)
    assert (display, document.receipt.lines) == (DISPLAY, receipt.lines)
    slope, intercept = np.polyfit([1, 2, 4, 7], [2.25, 4.5, 8.25, 14], 1)
    assert result("fit", FIXTURES / "version-1.leastwise")["terms"][1]["estimate"] == approx(slope)
    predicted = result("predict", FIXTURES / "version-1.json", FIXTURES / "version-1.leastwise")
    assert predicted["predictions"][0]["value"] == approx(intercept + slope * 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer"),
        ({"rows": 2}, "damaged"),
        ({"active": 5}, "damaged"),
        ({"columns": "none"}, "damaged"),
        ({"order": "gone"}, "missing"),
        ({"rows": 10**12}, "limit"),
        ({"models": [{"response": "__import__('os')"}]}, "damaged"),
    ],
)
def test_a_damaged_or_newer_project_is_refused(tmp_path, change, cause):
    with (
        zipfile.ZipFile(FIXTURES / "version-1.leastwise") as whole,
        zipfile.ZipFile(tmp_path / "p.leastwise", "w") as bad,
    ):
        for name in whole.namelist():
            data = whole.read(name)
            bad.writestr(
                name, json.dumps(json.loads(data) | change) if name == "project.json" else data
            )
    with pytest.raises(Refusal, match=cause):
        load_project(tmp_path / "p.leastwise")


def test_a_cut_off_project_is_refused(write, refusal):
    assert "cut off" in refusal(
        "fit", write((FIXTURES / "version-1.leastwise").read_bytes()[:900], "p.leastwise")
    )


@pytest.mark.parametrize("name", ["p.leastwise", "t.csv", "t.xlsx"])
def test_a_full_disk_leaves_the_earlier_file_whole(write, tmp_path, monkeypatch, name):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path, document = write("earlier", name), worked_on()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="was not saved: no space"):
        save_project(path, document, DISPLAY) if "leastwise" in name else save_table(
            path, document.table, document.shown_rows()
        )
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


def test_kept_work_does_not_write_the_table_again(tmp_path):
    safe, document = Autosave(tmp_path), worked_on()
    safe.keep(document, DISPLAY)
    large = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.parquet")}
    edited = edits.type_cells(document, "dose", np.array([1]), ["2.5"], ".")
    safe.keep(edited, DISPLAY)
    assert large == {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.parquet")}
    np.testing.assert_equal(everything(Autosave(tmp_path).recover()[0]), everything(edited))


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_exported_tables_read_back_and_text_stays_text(tmp_path, name):
    text = (
        '=head\tday\tat\tv\n=1+1\t2020-01-30 12:00\t9:30\t0.1\n@a,"b\t1850-01-01\t\t<1\n'
        "-x\t\t1:00\t1e-300\n+é\t2020-02-01\t2:00\t-1234.567\n"
    )
    table, _ = read_pasted(text)
    save_table(tmp_path / name, table, np.arange(4))
    back, _ = read_table(tmp_path / name)
    assert back.names == table.names
    for column in table.columns:
        np.testing.assert_equal(back.values(column.name), table.values(column.name))
    assert back["v"].strays.take(np.array([1])) == "<1"
    if name == "t.csv":
        assert all(
            line.lstrip('"')[0] == "'"
            for line in (tmp_path / name).read_text("utf-8-sig").splitlines()
        )
    else:
        assert (
            CalamineWorkbook.from_path(tmp_path / name)
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()[1][0]
            == "=1+1"
        )


@pytest.mark.parametrize("limit", ["CELLS", "FILE_BYTES"])
def test_what_could_not_be_opened_again_is_not_saved(limit, tmp_path, monkeypatch):
    path, document = tmp_path / "p.leastwise", document_of(Table.of({"x": [1, 2], "y": [3, 5]}))
    save_project(path, document, Display())
    before = path.read_bytes()
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(Refusal, match="limit"):
        save_project(path, edits.compute_column(document, "z", "x + y"), Display())
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
