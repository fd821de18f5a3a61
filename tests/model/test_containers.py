"""Workbooks, archives, JSON, SPSS, Stata, Parquet and standard input."""

import datetime
import gzip
import io
import json
import sys
import uuid
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter
import xlwt
from pytest import approx

from model.core import limits
from model.core.notices import Refusal
from model.data.receipt import ReadOptions, Use
from model.reading.read import read_table
from tests.helpers import contents

CSV = "x,y\n1,3.5\n2,5\n4,9.25\n"
XY = {"x": [1, 2, 4], "y": [3.5, 5, 9.25]}
# A hidden sheet first. Then a title across the table, groups merged down, and a hidden row.
SHOWN = {"group": ["a", "a", "b", "b"], "share": [7, 12.5, 61.234, 100], "y": [1.125, 2, 3, 4]}
SHARES = [0.07, 0.125, 0.61234, 1]


def as_xlsx(path):
    with xlsxwriter.Workbook(path) as book:
        lookup, sheet = book.add_worksheet("Lookup"), book.add_worksheet("Data")
        lookup.write_column(0, 0, ["p", 1, 2, 3])
        lookup.write_column(0, 1, ["q", 4, 5, 6])
        sheet.activate()
        lookup.hide()
        sheet.merge_range("A1:C1", "Results")
        sheet.write_row("A2", list(SHOWN))
        sheet.merge_range("A3:A4", "a")
        sheet.merge_range("A5:A6", "b")
        sheet.write_column("B3", SHARES, book.add_format({"num_format": "0.0%"}))
        sheet.write_column("C3", SHOWN["y"], book.add_format({"num_format": '0" %"'}))
        sheet.set_row(3, None, None, {"hidden": True})


def as_xls(path):
    book = xlwt.Workbook()
    lookup, sheet = book.add_sheet("Lookup"), book.add_sheet("Data")
    for row, cells in enumerate([("p", "q"), (1, 4), (2, 5), (3, 6)]):
        lookup.write(row, 0, cells[0])
        lookup.write(row, 1, cells[1])
    lookup.visibility = 1
    sheet.write_merge(0, 0, 0, 2, "Results")
    for place, name in enumerate(SHOWN):
        sheet.write(1, place, name)
    sheet.write_merge(2, 3, 0, 0, "a")
    sheet.write_merge(4, 5, 0, 0, "b")
    for row, (share, y) in enumerate(zip(SHARES, SHOWN["y"], strict=True), 2):
        sheet.write(row, 1, share, xlwt.easyxf(num_format_str="0.0%"))
        sheet.write(row, 2, y)
    sheet.row(3).hidden = True
    book.save(path)


def ods(path, sheets):
    spaces = "".join(
        f' xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    hidden = (
        '<office:automatic-styles><style:style style:name="hid" style:family="table">'
        '<style:table-properties table:display="false"/></style:style></office:automatic-styles>'
    )
    body = f"<office:body><office:spreadsheet>{sheets}</office:spreadsheet></office:body>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content{spaces}>{hidden}{body}</office:document-content>",
        )


def cell(value, kind="float", more=""):
    if isinstance(value, str):
        inner = f'office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f"<table:table-cell {more} {inner}"
    return f'<table:table-cell {more} office:value-type="{kind}" office:value="{value}"/>'


def line(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def as_ods(path):
    covered, down = "<table:covered-table-cell/>", 'table:number-rows-spanned="2"'
    firsts = cell("a", more=down), covered, cell("b", more=down), covered
    rows = [
        line(
            first, cell(share, "percentage"), cell(y), more='table:visibility="collapse"' * (y == 2)
        )
        for first, share, y in zip(firsts, SHARES, SHOWN["y"], strict=True)
    ]
    title = line(cell("Results", more='table:number-columns-spanned="3"'), covered, covered)
    lookup = "".join(line(cell(p), cell(q)) for p, q in [("p", "q"), (1, 4), (2, 5), (3, 6)])
    ods(
        path,
        f'<table:table table:name="Lookup" table:style-name="hid">{lookup}</table:table>'
        f'<table:table table:name="Data">{title}{line(*map(cell, SHOWN))}{"".join(rows)}'
        "</table:table>",
    )


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])
def test_a_workbook_reads_as_it_is_shown(tmp_path, save):
    save(path := tmp_path / "book")
    table, receipt = read_table(path)
    assert (contents(table), table["share"].unit, table["y"].unit) == (SHOWN, "%", "")
    assert [(n.code, "Row 4 " in n.text) for n in receipt.notices] == [("hidden-rows", True)]
    assert read_table(path, ReadOptions(sheet="Lookup"))[0].names == ["p", "q"]


def test_the_named_columns_choose_the_sheet(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        for names in (["sheet", "rows"], ["x", "y"]):
            sheet = book.add_worksheet()
            for place, (name, values) in enumerate(zip(names, XY.values(), strict=True)):
                sheet.write_column(0, place, [name, *values])
    assert read_table(path, purpose=Use(("x", "y")))[1].used.sheet == "Sheet2"
    assert read_table(path)[1].used.sheet == "Sheet1"


@pytest.mark.parametrize("stray", ["see me", 7])
@pytest.mark.parametrize("place", ["XFD5001", "XFD1048576"])
def test_a_far_cell_takes_no_room(tmp_path, monkeypatch, stray, place):
    monkeypatch.setattr(limits, "CELLS", 5_000_000)
    with xlsxwriter.Workbook(path := tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for column, (name, values) in enumerate(XY.items(), 1):
            sheet.write_column(2, column, [name, *values])
        sheet.write(place, stray)
    table, receipt = read_table(path)
    assert (contents(table), receipt.used.header_row) == (XY, 3)
    assert [row.line for row in receipt.left_out] == [int(place[3:])]


def zipped(**files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


RECORDS = [{"x": x, "y": y} for x, y in zip(*XY.values(), strict=True)]


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress(CSV.encode()),
        zipped(**{"t.csv": CSV}),
        zipped(**{"README.txt": "About, this\n" * 50, "__MACOSX/._t.csv": "\0", "d/t.csv": CSV}),
        gzip.compress(json.dumps(RECORDS).encode()),
        json.dumps(RECORDS, indent=2).encode("utf-8-sig"),
        json.dumps({"count": 3, "result": {"rows": RECORDS}}).encode(),
        "\r\n".join(map(json.dumps, RECORDS)).encode(),
    ],
    ids=lambda _: "",
)
def test_one_table_however_it_is_packed(write, data):
    assert contents(read_table(write(data, "t.json"))[0]) == XY


def test_a_zips_files_are_offered_as_sheets_are(write):
    path = write(zipped(**{"big.csv": "a,b\n" + "1,2\n" * 9, "small.csv": CSV}))
    assert read_table(path)[1].sheets == ("big.csv", "small.csv")
    assert contents(read_table(path, ReadOptions(sheet="small.csv"))[0]) == XY
    assert contents(read_table(path, purpose=Use(("y",)))[0]) == XY


def test_records_may_nest_lack_keys_and_hold_long_numbers(write):
    text = '{"id": 1, "at": {"lat": 1.234}, "ok": true}\n{"id": 2, "day": "2020-01-02", "ok": null}'
    assert contents(read_table(write(text))[0]) == {
        "id": [1, 2],
        "at.lat": [1.234, None],
        "ok": ["true", None],
        "day": [None, "2020-01-02"],
    }


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(CSV.encode())[:-9], "cut off"),
        (gzip.compress(bytes(10**6)), "unpacked"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"x")))), "too many times"),
        (zipped(), "t.csv"),
        (b'[{"x": 1}, {"x": ', "line 1"),
        (b'{"name": "a setting"}', "list of records"),
        (b"$FL2 cut off", "SPSS"),
        (b"<stata_dta><header>", "Stata"),
    ],
    ids=lambda _: "",
)
def test_a_damaged_container_is_refused_with_its_cause(write, monkeypatch, data, cause):
    monkeypatch.setattr(limits, "FILE_BYTES", 10**5)
    with pytest.raises(Refusal, match=cause):
        read_table(write(data))


@pytest.mark.parametrize("save", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_spss_and_stata(tmp_path, save):
    days = [datetime.date(2020, 1, day) for day in (2, 3, 4)]
    frame = pd.DataFrame(
        {"y": [1.5, None, 3], "sex": [1, 2, 1], "day": days, "note": ["a", "", "c"]}
    )
    labels = {"sex": {1: "female", 2: "male"}, "y": {3: "most"}}
    save(frame, path := tmp_path / "t", variable_value_labels=labels, column_labels={"y": "Yield"})
    table, receipt = read_table(path)
    assert contents(table) == {
        "y": [1.5, None, 3],
        "sex": ["female", "male", "female"],
        "day": ["2020-01-02", "2020-01-03", "2020-01-04"],
        "note": ["a", None, "c"],
    }
    codes = ReadOptions(**receipt.notices[0].remedy.changes)
    assert contents(read_table(path, codes)[0])["sex"] == [1, 2, 1]
    assert table.find("yield").name == "y"


def test_spss_codes_for_missing(tmp_path):
    frame = pd.DataFrame({"q": [1, 99, 3]})
    pyreadstat.write_sav(frame, tmp_path / "t.sav", missing_ranges={"q": [99]})
    assert contents(read_table(tmp_path / "t.sav")[0]) == {"q": [1, None, 3]}


def test_a_parquet_index_is_no_measurement(tmp_path):
    frame, path = pd.DataFrame(XY, index=[9, 4, 6]), tmp_path / "t.parquet"
    frame.to_parquet(path)
    assert contents(read_table(path)[0]) == XY
    frame.rename_axis("well").to_parquet(path)
    assert read_table(path)[0].names == ["well", "x", "y"]


def test_parquet_keeps_a_zones_clock_and_survives_odd_columns(tmp_path):
    key = uuid.UUID(int=7)
    columns = {
        "at": pa.array([pd.Timestamp("2020-07-01 09:30", tz="Europe/Paris")]),
        "key": pa.array([key.bytes], pa.uuid()),
        "tags": [["a"]],
        "blob": [b"\xff"],
        "nothing": pa.nulls(1),
        "y": [2.5],
    }
    pa.parquet.write_table(pa.table(columns), tmp_path / "t.parquet")
    found = contents(read_table(tmp_path / "t.parquet")[0])
    assert (found["at"], found["key"], found["y"]) == (["2020-07-01 09:30:00"], [str(key)], [2.5])


def test_standard_input(result, refusal, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV.encode()))))
    assert result("fit", "-")["terms"][1]["estimate"] == approx(109 / 56)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"")))
    assert refusal("fit", "-") == "Standard input can't be read: it is empty.\n"
