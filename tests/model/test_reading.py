import datetime
import math
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from model.core import limits
from model.core.notices import Refusal
from model.data.receipt import ReadOptions
from model.reading import grid
from model.reading.read import read_pasted, read_table
from tests.helpers import contents, read, warnings

XY = {"x": [1, 2, 4], "y": [3.5, 5, 9.25]}


@pytest.mark.parametrize(
    "text",
    [
        "x,y\r\n1,3.5\r\n2,5\r\n4,9.25",
        "x,y\r1,3.5\r2,5\r4,9.25\r",
        "x,y\r\r\n1,3.5\r\r\n2,5\r\r\n4,9.25\r\r\n",
        "sep=;\nx;y\n1;3,5\n2;5\n4;9,25\n",
        'x,y\n1,"3,5"\n2,5\n4,"9,25"\n',
        "x\ty\n1\t3,5\n2\t5\n4\t9.25\n",
        "x y\n1 3,5\n2 5\n4 9,25\n",
        "| x | y |\n|---|---|\n| 1 | 3.5 |\n| 2 | 5 |\n| 4 | 9.25 |\n",
        "A run of the test rig\n\n# x     y\n  1   3.5\n  2     5\n  4  9.25\n",
        "x\t\ty\n1\t\t3.5\n2\t\t5\n4\t\t9.25\n",
        '"x", "y"\n"1", "3.5"\n"2", "5"\n"4", "9.25"\n',
        ",,,\n,Results,,\n,x,y,\n,1,3.5,\n,,,\n,2,5,\n,4,9.25,\n",
        "x,y\n1,3.5,\n2,5,\n4,9.25,\n",
        "Operator,Ann\nTemperature,25\nRate,3\nGain,7\nx,y\n1,3.5\n2,5\n4,9.25\n",
        "# made today, by hand\nx,y\n# first, a check\n1,3.5\n# again\n2,5\n4,9.25\n",
        "x,y\ns,m/s\n1,3.5\n2,5\n4,9.25\n",
        "x;y\n[h];[widgets]\n\n1;3,5\n2;5\n4;9,25\n",
        "x,y\n1,3.5\nx,y\n2,5\n4,9.25\n",
        "x,y\n1,3.5\n2,5\n4,9.25\nTotal,17.75\n",
        "x,y\n1,3.5\n2,5\n4,9.25\n\nMean,5.9167\nSD,2.98\n",
        "x,y\n1,3.5\n2,5\n4,9.25\n\nSource: the office, 2020\nProvisional figures\n",
        "x,y\n1,3.5,checked twice\n2,5\n4,9.25\n",
        "x,y\n01,$3.50\n02,$5.00\n04,$9.25\n",
        "x;y\n+1;3,5 %\n+2;5 %\n+4;9,25 %\n",
        "x,y\n1 kg,35e-1\n2 kg,5.0D0\n4 kg,9.25\n",
    ],
)
def test_one_table_as_people_save_it(text):
    assert read(text) == (XY, [])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1,234.5", "12", "1,000"], [1234.5, 12, 1000]),
        (["1 234,5", "1\u202f000", "2'500"], [1234.5, 1000, 2500]),
        (["12,34,567", "1,00,000", "5"], [1234567, 100000, 5]),
        (["(1,200.50)", "−3", "4-", "-$5"], [-1200.5, -3, -4, -5]),
        (["R$ 1,50", "R$ 2.000,00", "-R$ 3"], [1.5, 2000, -3]),
        (["１２", "٣٫٥", "-.5"], [12, 3.5, -0.5]),
        (["1", "NA", "n/a", "-", "?", "***", "#N/A", " ", "None", "2"], [1, *[None] * 8, 2]),
        (["1", "inf", "-Infinity"], [1, math.inf, -math.inf]),
        (["None", "Some", "NA"], ["None", "Some", None]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["EU", "NA", "AS"], ["EU", "NA", "AS"]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
        (["30/1/2020", "2/3/2020"], ["2020-01-30", "2020-03-02"]),
        (["1/30/20 1:05 PM", "2/3/20 12:00 AM"], ["2020-01-30 13:05:00", "2020-02-03"]),
        (
            ["13:05 30.01.2020", "00:00:01,5 02.03.2020"],
            ["2020-01-30 13:05:00", "2020-03-02 00:00:01.500"],
        ),
        (
            ["2020-01-30T12:00:00+02:00", "2020-01-30T12:00:00Z"],
            ["2020-01-30 10:00:00", "2020-01-30 12:00:00"],
        ),
        (["5 Jan 2020", "March 7, 2020", "09-fev-21"], ["2020-01-05", "2020-03-07", "2021-02-09"]),
        (["2020-01", "2020Q3", "2020年12月5日"], ["2020-01-01", "2020-07-01", "2020-12-05"]),
        (["9:30", "25:00:10"], ["09:30:00", "25:00:10"]),
    ],
)
def test_cells_as_people_write_them(cells, values):
    table, warned = read("n\tv\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells)))
    assert (table["v"], warned) == (values, [])


def test_other_columns_settle_a_number_that_reads_two_ways():
    assert read("a;b\n1.234;0,5\n2.500;1,5\n") == ({"a": [1234, 2500], "b": [0.5, 1.5]}, [])
    assert read('a,b\n"1,234","0,5"\n"2,500","1,5"\n') == ({"a": [1.234, 2.5], "b": [0.5, 1.5]}, [])


@pytest.mark.parametrize(
    ("text", "code", "other"),
    [
        ("a;b\n1;1,234\n2;2,345\n", "two-way-number", [1234, 2345]),
        ("a;b\n1;1.234\n2;950\n", "two-way-number", [1.234, 950]),
        ("a,b\n1,2\n2,4\n3,6\n4,-9999\n", "missing-code", [2, 4, 6, None]),
        ("a,b\n1,23:00:00\n2,00:30:00\n", "midnight", ["23:00:00", "24:30:00"]),
        ("a,b\n1,1:05\n2,1:10\n", "two-way-time", ["00:01:05", "00:01:10"]),
        ("a,b\n1,1/2/2020\n2,3/4/2020\n", "two-way-date", ["2020-01-02", "2020-03-04"]),
        ("a,b\n1,2\n2,4\n3,<0.01\n", "stray", ["2", "4", "<0.01"]),
        ("n,b,c\np,1,3\nq,2,5\nr,4,9\nÖsszesen,7,17\n", "total", [1, 2, 4, 7]),
        ("a,c\n1,2\n2,3\n3,5\n\nSecond run\na,b\n1,7\n2,8\n", "further-table", [7, 8]),
    ],
)
def test_what_reads_two_ways_warns_and_the_other_way_is_one_click_off(text, code, other):
    (notice,) = read_pasted(text)[1].notices
    assert (notice.level, notice.code) == ("warning", code)
    table, warned = read(text, **notice.remedy.changes)
    assert (table["b"], warned) == (other, [])


def test_a_table_of_one_row_is_not_the_one_to_start_on():
    assert read("a,b\n7,8\n\nx,y\n1,3.5\n2,5\n4,9.25\n")[0] == XY


def test_totals_anywhere_are_left_out_and_listed():
    text = "item,x\nTotal,15\na,1\nb,2\nSubtotal,3\nc,4\nd,8\ne,0\nf,0\ng,0\nSubtotal,12\n"
    table, receipt = read_pasted(text)
    assert contents(table)["x"] == [1, 2, 4, 8, 0, 0, 0]
    assert [row.line for row in receipt.left_out] == [2, 5, 11]


@pytest.mark.parametrize(
    "text",
    ["x,y\n1,2\n2,4\n3,6\n", "name,y\nAnn,5\nBob,9\nMax,7\n", "firm,y\nShell,5\nTotal,9\nEni,7\n"],
)
def test_rows_that_only_look_like_totals_stay(text):
    table, warned = read(text)
    assert (len(table["y"]), warned) == (3, [])


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2\n3,4\n", ["Column 1", "Column 2"], 2),
        ("a,?,2\nb,3,4\nc,5,6\n", ["Column 1", "Column 2", "Column 3"], 3),
        ('ham\t"Hi there\nspam\tWin "now"\nham\tOk\n', ["Column 1", "Column 2"], 3),
        ("label,text\nham,hello\nspam,win\nham,ok\n", ["label", "text"], 3),
        ("x,x,\n1,2,3\n4,5,6\n", ["x", "x (2)", "Column 3"], 2),
        (",y\n0,5\n1,6\n", ["Column 1", "y"], 2),
        ("country,2019,2020\nA,1.5,2\nB,3,4\n", ["country", "2019", "2020"], 2),
        ("nm,0.1,0.2,0.5\n400,1,2,3\n410,2,3,4\n", ["nm", "0.1", "0.2", "0.5"], 2),
        ("place,1/22/20,1/23/20\nA,1,2\nB,3,4\n", ["place", "1/22/20", "1/23/20"], 2),
        ('"a" "b"\n"1" 5 6\n"2" 7 9\n', ["Column 1", "a", "b"], 2),
        ("mass\n1,5\n2,5\n", ["mass"], 2),
        ("Body mass\n12\n15\n", ["Body mass"], 2),
        ("when\n2020-01-01 10:00\n2020-01-02 11:00\n", ["when"], 2),
        ('"two\nlines",y\n1,2\n3,4\n', ["two lines", "y"], 2),
        ("name,y\na,<0.01\nb,2\nc,3\n", ["name", "y"], 3),
        ("name,y\na,pending\nb,2\nc,3\n", ["name", "y"], 3),
    ],
)
def test_headers(text, names, rows):
    table, _ = read_pasted(text)
    assert (table.names, table.size) == (names, rows)


def test_aligned_text_with_blank_cells_and_spaces_in_names():
    text = (
        "Town        Rain   Sun\nOslo         7.5    12\nNew York     3.0    20\nLima             "
        "   31\nRome         1.5    25\n"
    )
    assert read(text) == (
        {
            "Town": ["Oslo", "New York", "Lima", "Rome"],
            "Rain": [7.5, 3, None, 1.5],
            "Sun": [12, 20, 31, 25],
        },
        [],
    )


def test_cells_that_do_not_line_up_are_never_placed_silently():
    table, warned = read("x,y\n1,500\n2,900\n3,1,200\n4,700\n")
    assert (table["y"], warned) == ([500, 900, 700], ["too-many-cells"])
    assert read("x,y\n1,5,2,5\n2,5,3,5\n")[1] == ["short-header"]


@pytest.mark.parametrize(
    ("usual", "late", "first"),
    [
        ("1.234", "0,5", 1234),
        ("01/02/2020", "02/25/2020", "2020-01-02"),
        ("01/02/2020", "25/02/2020", "2020-02-01"),
        ("", "word", None),
        ("7", "word", "7"),
    ],
)
def test_rows_far_down_still_vote(usual, late, first):
    rows = [usual] * 2500 + [late + ("s" * (n % 9) if late == "word" else "") for n in range(2500)]
    table, warned = read("n;v\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(rows)))
    assert (table["v"][0], warned) == (first, []) and table["v"][-1] is not None


def test_an_open_quote_far_down_is_noticed():
    rows = [f"{n},plain" for n in range(2500)] + ['7,"open', "8,lost", '9,shut"']
    text = "n,word\n" + "\n".join(rows)
    assert read(text)[1] == ["open-quote"]
    assert len(read(text, quoting=False)[0]["n"]) == 2503


def test_pieces_never_cut_a_quoted_cell(monkeypatch):
    monkeypatch.setattr(grid, "PIECE_CHARACTERS", 16)
    table, _ = read(
        "n,note,z\n" + "".join(f'{n},"one\ntwo"{",1" * (n % 3 > 0)}\n' for n in range(40))
    )
    assert (table["n"], set(table["note"])) == (list(range(40)), {"one\ntwo"})


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8-sig", "Preço"),
        ("utf-16", "Preço"),
        ("cp1252", "Température (°C)"),
        ("utf-8", "µg/L"),
        ("cp932", "年間支出額の合計（円）"),
        ("cp1251", "Температура воздуха"),
    ],
)
def test_encodings(write, encoding, name):
    assert read_table(write(f"x,{name}\n1,2\n3,4\n", encoding=encoding))[0].names == ["x", name]


@settings(max_examples=250)
@given(st.integers(0, 2**32 - 1))
def test_random_tables_in_random_dialects_read_back_or_warn(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    separator, decimal = pick(",", ";", "\t", "|", "   "), pick(".", ",")
    group = pick("", "", "." if decimal == "," else ",", "'")
    rows, width = rng.integers(3, 40), rng.integers(2, 6)
    columns, cells = {}, []
    for place in range(width):
        places, sign = pick(0, 1, 2, 3, 4), pick("{}", "{}", "{}%", "${}")
        values = (rng.normal(size=rows) * 10.0 ** rng.integers(0, 7)).round(places) + 0.0
        texts = [
            sign.format(f"{v:,.{places}f}".translate({44: group, 46: decimal})) for v in values
        ]
        gaps = (rng.random(rows) < pick(0, 0.2)) & bool(place) & (np.arange(rows) > 1)
        columns[f"col{place}"] = [
            None if gap else value for value, gap in zip(values.tolist(), gaps, strict=True)
        ]
        cells.append(
            [pick("NA", "n/a", "-") if gap else text for text, gap in zip(texts, gaps, strict=True)]
        )
    quoted = pick(True, False) and separator.strip(" ")
    trailing = pick("", separator)

    def line(row):
        return separator.join(f'"{c}"' if quoted or separator in c else c for c in row) + trailing

    lines = [
        *pick([], ["Results of run 7"], ["# by hand", ""]),
        line(columns),
        *map(line, zip(*cells, strict=True)),
        *pick([], ["", "Source: own work"]),
    ]
    table, warned = read(pick("\n", "\r\n", "\r").join(lines))
    # With no other sign in the file, "1.234" is a decimal and a quoted "1,234" is thousands.
    only_two_way = read_pasted("\n".join(lines))[1].used.decimal != decimal
    assert table == columns or warned or (only_two_way and (separator == "," or group == "."))


def test_a_workbook_starts_on_the_first_sheet_with_a_table(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Read me", "These are results."])
        sheet = book.add_worksheet("Data")
        day = book.add_format({"num_format": "dd/mm/yy"})
        sheet.write_row(2, 1, ["day", "share", "typed"])
        for row, cells in enumerate([(1.234, "2,5"), (0.61, 1.125)], 3):
            sheet.write_datetime(row, 1, datetime.date(2020, 2, row), day)
            sheet.write(row, 2, cells[0], book.add_format({"num_format": "0%"}))
            sheet.write(row, 3, cells[1])
        book.add_worksheet("More").write_column(0, 0, ["z", 1, 2])
    table, receipt = read_table(tmp_path / "b.xlsx")
    assert contents(table) == {
        "day": ["2020-02-03", "2020-02-04"],
        "share": [123.4, 61],
        "typed": [2.5, 1.125],
    }
    assert (receipt.used.sheet, receipt.used.header_row, receipt.notices) == ("Data", 3, ())
    assert contents(read_table(tmp_path / "b.xlsx", ReadOptions(sheet="more"))[0]) == {"z": [1, 2]}


def test_parquet(tmp_path):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "g": pd.Categorical(["NA", None]),
            "t": pd.to_datetime(["2020-01-02 03:00", None]),
            "b": [True, False],
        }
    )
    frame.to_parquet(tmp_path / "t.parquet")
    assert contents(read_table(tmp_path / "t.parquet")[0]) == {
        "n": [1, None],
        "g": ["NA", None],
        "t": ["2020-01-02 03:00:00", None],
        "b": ["true", "false"],
    }
    assert contents(read_table(tmp_path / "t.parquet", ReadOptions(kinds={"n": "text"}))[0])[
        "n"
    ] == [
        "1",
        None,
    ]


def test_the_command_line_takes_the_same_overrides(write, result):
    path = write("junk;junk\nx;y\n1/2/2020;1.000\n1/3/2020;3.000\n1/4/2020;5.000\n")
    options = (
        "--separator ; --decimal , --header-row 2 --date-order mdy --encoding ascii --type"
        " y=number --no-quotes"
    )
    fit = result("fit", path, *options.split())
    assert (fit["terms"][1]["estimate"], warnings(fit)) == (approx(2000), [])


def test_a_doubt_about_an_unused_column_is_no_warning(write, result):
    assert not warnings(result("fit", write("x,z,y\n1,oops,2\n2,5,4\n3,6,7\n"), "-x", "x"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"x,y\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0" + bytes(range(256)), "picture"),
        (b"PK\x03\x04cut off", "cut off"),
        (b"PAR1cut", "cut-off"),
    ],
)
def test_what_is_not_a_table_is_refused_with_its_cause(write, data, cause):
    with pytest.raises(Refusal, match=rf"t\.csv.*{cause}"):
        read_table(write(data))


def test_folders_missing_files_and_limits(write, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sheet.xml", bytes(10**6))
    monkeypatch.setattr(limits, "FILE_BYTES", 10**5)
    monkeypatch.setattr(limits, "CELLS", 10)
    for path, cause in {
        tmp_path: "folder",
        tmp_path / "gone.csv": "no such file",
        tmp_path / "bomb.xlsx": "unpacked",
        write("1,2\n" * 6): "cells",
        write("1,2\n" * 10**5, "big.csv"): "2 GiB",
    }.items():
        with pytest.raises(Refusal, match=cause):
            read_table(path)


@pytest.mark.parametrize(
    ("text", "column", "values"),
    [
        (
            "n,x\na,11\nb,23\nc,17\nNorth Total,51\nd,31\ne,42\nf,12\nSouth Total,85\n",
            "x",
            [11, 23, 17, 31, 42, 12],
        ),
        ("film,x\nA,1\nB,7\nTotal Recall,5\n", "x", [1, 7, 5]),
        ("dob,y\n15/03/55,1\n15/03/71,3\n", "dob", ["1955-03-15", "1971-03-15"]),
        ("date,y\n20200131,1\n20200201,3\n", "date", ["2020-01-31", "2020-02-01"]),
        ("m,y\nJan-20,1\nFeb-20,3\n", "m", ["2020-01-01", "2020-02-01"]),
        ("n,y\n1,$5.00\n2,$ -\n3,$7.00\n", "y", [5, 0, 7]),
        (
            "".join(f"Setting{c},{n}\n" for n, c in enumerate("abcdefghijkl"))
            + "\nt,v\n1,2\n2,4\n3,7\n",
            "v",
            [2, 4, 7],
        ),
    ],
)
def test_spreadsheet_and_instrument_habits(text, column, values):
    table, warned = read(text)
    assert (table[column], warned) == (values, [])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("n,y\n1,10%\n2,20%\n3,30%\n4,40%\n5,0.5\n", "stray"),
        ("dob,y\n15/03/45,1\n15/03/55,3\n", "century"),
        ("a,b,c\n1,200,1\n2,400,1\n3,600,1\n4,8", "cut-off"),
        ("a,b\n1,2\n2,4\n3,5\n\na,b\n1,3\n2,5\n", "joined"),
        ("x,y,,slope,2\n1,2,,int,0\n2,4,,r2,1\n3,6,,,\n4,8,,,\n", "beside"),
    ],
)
def test_what_may_mislead_is_warned_of(text, code):
    assert read(text)[1] == [code]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "firm,staff,sales\nA,10,120\nB,20,310\nTotal Energies,30,900\nD,45,520\n",
            "Total Energies",
        ),
        ("name,hours,score\nAnn,1,52\nBob,2,55\nCy,3,61\nDi,4,64\n\nMax,5,90\n", "Max"),
    ],
)
def test_a_row_that_only_resembles_a_summary_is_not_dropped_quietly(text, name):
    assert read(text)[1] == ["total"]
    assert name in next(iter(read(text, keep_totals=True)[0].values()))


@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_points_beside_whole_hundreds_mark_thousands(separator):
    text = "x y\n1 850\n2 990\n3 1.130\n4 1.270\n".replace(" ", separator)
    assert read(text) == ({"x": [1, 2, 3, 4], "y": [850, 990, 1130, 1270]}, ["two-way-number"])


def test_the_receipt_names_every_option_that_changes_the_numbers():
    options = ReadOptions(missing=(-999.0,), keep_totals=True, kinds={"x": "text"}, clock="minutes")
    line = read_pasted("x,y\n1,2\n2,-999\n3,5\n", options)[1].lines[0]
    assert all(part in line for part in ("-999", "totals: kept", "x as text", "minutes"))


@given(st.integers(-(10**12), 10**12), st.integers(0, 10**9), st.integers(1, 9))
def test_a_plain_decimal_is_read_exactly(whole, fraction, places):
    text = f"{whole}.{fraction % 10**places:0{places}}"
    assert read(f"x,y\n0.5,1\n{text},n/a\n")[0]["x"] == [0.5, float(text)]
