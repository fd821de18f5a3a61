"""Data neither change nor leak on the way through, and nothing is written over."""

import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from python_calamine import CalamineWorkbook

from model.document import edits
from model.document.rereading import read_again
from model.export.command import command as reproducing
from model.export.discretion import as_shown
from model.files.project import load_project, save_project
from model.files.tables import save_table, write_csv
from model.fitting.formula import with_formula
from model.methods.curve.equations import with_curve
from model.methods.curve.options import Parameter
from model.methods.starting import blank_document, document_of
from model.reading.read import read_pasted, read_table
from model.reading.typed import split_pasted
from model.results.analysing import analyse
from model.views.display import Display
from tests.benchmarks.timing import ROOT
from tests.helpers import contents, estimates, spec_of, warnings

LINE = "x,y\n1,2\n2,4\n3,6\n4,8\n"
ODD = (
    "zip,id,x,level,share,price,day,note\n"
    '01234,12345678901234567891,1.50,ND,61%,"$1,200",13/01/2025,NA\n'
    "00501,12345678901234567892,2,0.10,7.5%,$80,01/02/2025,ok\n"
    '90210,12345678901234567893,1e3,<0.01,100%,"$3,000",n/a,"a, b"\n'
    "10001,12345678901234567894,4,0.25,0%,$5,02/03/2025,-\n"
    "10002,12345678901234567895,-0.0,0.5,1%,$6,03/03/2025,ok\n"
)


def written(table, mark="."):
    write_csv(file := io.BytesIO(), table, np.arange(table.size), mark)
    return file.getvalue().decode()


def test_cells_come_out_as_they_went_in(write, command, tmp_path):
    command("fit", write(LINE), "--save", tmp_path / "m.json")
    out = command("predict", tmp_path / "m.json", write(ODD, "new.csv"))[1]
    assert [row[:8] for row in csv.reader(io.StringIO(out))] == list(csv.reader(io.StringIO(ODD)))


def test_they_do_so_after_a_save_a_sort_and_an_edit(tmp_path):
    document = document_of(*read_pasted(ODD))
    for name, text in {"zip": "7", "level": "", "share": "50"}.items():
        document = edits.type_cells(document, name, np.array([0]), [text], ".")
    save_project(tmp_path / "p.leastwise", edits.sort(document, "id", False), Display())
    document = load_project(tmp_path / "p.leastwise")[0]
    expected = ODD.replace("01234", "7", 1).replace("ND,61%", ",50%")
    assert written(document.table) == expected
    assert written(document.reverted().table) == ODD


@given(
    st.lists(
        st.from_regex(r"-?\d{0,12}\.?\d{1,4}(e-?\d)?", fullmatch=True, alphabet="-.e0129"),
        min_size=2,
        max_size=9,
    )
)
def test_any_spelling_of_a_number_comes_back(cells):
    text = "n,v\n" + "".join(f"{n}.5,{cell}\n" for n, cell in enumerate(cells))
    assert written(read_pasted(text)[0]) == text


def test_decimal_commas_stay_and_the_new_columns_follow(write, command, tmp_path):
    command("fit", write(LINE), "--save", tmp_path / "m.json")
    out = command("predict", tmp_path / "m.json", write("x;z\n1,25;0,50\n2;1.000,5\n", "n.csv"))[1]
    assert [line.split(";")[:3] for line in out.splitlines()[1:]] == [
        ["1,25", "0,50", "2,5"],
        ["2", "1.000,5", "4"],
    ]


def test_a_workbook_keeps_identifiers_words_and_percentages(tmp_path):
    table = read_pasted(ODD)[0]
    save_table(tmp_path / "t.xlsx", table, np.arange(table.size))
    row = (
        CalamineWorkbook.from_path(tmp_path / "t.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()[1]
    )
    assert row[:6] == ["01234", "12345678901234567891", 1.5, "ND", 0.61, 1200]
    assert contents(read_table(tmp_path / "t.xlsx")[0]) == contents(table)


def test_stored_numbers_and_long_integers_come_out_plain(tmp_path):
    pd.DataFrame({"id": [2**63 - 1, 5], "x": [1.234, 2]}).to_parquet(tmp_path / "t.parquet")
    assert written(read_table(tmp_path / "t.parquet")[0]) == f"id,x\n{2**63 - 1},1.234\n5,2\n"
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["x", 1.234, 2])
    assert written(read_table(tmp_path / "t.xlsx")[0]) == "x\n1.234\n2\n"


@pytest.mark.parametrize(
    ("training", "options", "new", "values"),
    [
        ("x,y\n13/01/2025,13\n20/01/2025,20\n01/02/2025,32\n", [], "x\n03/04/2025\n", [93]),
        ("x,y\n01/13/2025,13\n01/20/2025,20\n02/01/2025,32\n", [], "x\n03/04/2025\n", [63]),
        ("x,y\n01/13/2025,13\n01/20/2025,20\n02/01/2025,32\n", [], "x\n14/01/2025\n", [14]),
        ("x;y\n0,5;1\n1,5;3\n2;4\n", [], "x;n\n1.234;a\n2.000;b\n", [2468, 4000]),
        ("x;y\n0.5;1\n1.5;3\n2;4\n", [], "x;n\n1,234;a\n2,000;b\n", [2468, 4000]),
        ("x;y\n0,5;1\n1,5;3\n2;4\n", [], "x;n\n1.234;a\n0.5;b\n", [2.468, 1]),
        (LINE + "-999,5\n", ["--missing=-999"], "x\n-999\n3\n", [None, 6]),
        (LINE + "99,5\n", ["--missing", "x=99"], "x\n99\n3\n", [None, 6]),
        ("# Missing value: -999\n" + LINE, [], "x\n-999\n3\n", [None, 6]),
    ],
)
def test_predict_reads_as_training_did(write, result, tmp_path, training, options, new, values):
    result("fit", write(training), "--save", tmp_path / "m.json", *options)
    found = result("predict", tmp_path / "m.json", write(new, "new.csv"))
    assert [row["value"] for row in found["predictions"]] == approx(values)
    assert not [text for text in warnings(found) if "could be" in text]


PRIVATE = "Patient file of Ann Smith\nname,x,y\nBo,1,2\nCy,2,HIV+\nDi,3,6\nEd,4,9\nFay,5,10\n"


def test_a_saved_model_and_a_report_quote_neither_cells_nor_notes(write, result, tmp_path):
    model, page, book = tmp_path / "m.json", tmp_path / "r.html", tmp_path / "r.xlsx"
    result("fit", write(PRIVATE), "--save", model, "--report", page)
    assert not any(word in model.read_text() + page.read_text() for word in ("Smith", "HIV"))
    assert "Row 1 of the file stands above the data." in page.read_text()
    result("fit", write(PRIVATE), "--report", book)
    assert not any(b"Smith" in data for data in unpacked(book))
    result("fit", write(PRIVATE), "--report", page, "--with-notes")
    assert "Ann Smith" in page.read_text()


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name) for name in archive.namelist()]


def test_a_project_that_is_handed_on_holds_only_what_is_shown(tmp_path):
    document = edits.delete_rows(document_of(*read_pasted(PRIVATE)), np.array([1, 2]))
    document = edits.type_cells(document, "name", np.array([0]), ["P1"], ".")
    save_project(path := tmp_path / "p.leastwise", as_shown(document), Display())
    opened = load_project(path)[0]
    assert written(opened.reverted().table) == "name,x,y\n,1,2\n,,\n,,\nEd,4,9\nFay,5,10\n"
    assert not any(b"Smith" in data or b"HIV" in data for data in unpacked(path))
    assert estimates(analyse(opened)) == estimates(analyse(document))
    assert opened.removed().tolist() == [1, 2]


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--save", "b.csv"),
        ("--save", "records.json"),
        ("--code", "b.txt"),
        ("--code", "script.py"),
        ("--trace", "b.csv"),
        ("--gif", "b.csv"),
        ("--report", "b.xlsx"),
        ("--plot", "b.png"),
    ],
)
def test_an_export_never_replaces_a_file_of_another_kind(write, refusal, option, name):
    other = write('[{"kept": 1}]', name)
    assert "not replaced" in refusal("fit", write(LINE), option, other)
    assert other.read_text() == '[{"kept": 1}]'


def test_an_export_replaces_its_own_kind_unless_that_is_read_only(write, result, refusal, tmp_path):
    names = {"--save": "m.json", "--code": "m.py", "--trace": "d.csv", "--report": "r.xlsx"}
    options = [word for option, name in names.items() for word in (option, tmp_path / name)]
    result("fit", write(LINE), *options)
    result("fit", write(LINE.replace("8", "9")), *options)
    saved = (tmp_path / "m.json").read_text()
    assert json.loads(saved)["equation"] == "y = −0.50 + 2.30 × x"
    (tmp_path / "m.json").chmod(0o444)
    assert "read-only" in refusal("fit", write(LINE), "--save", tmp_path / "m.json")
    assert (tmp_path / "m.json").read_text() == saved


def test_neither_a_project_nor_the_source_under_another_name_is_replaced(write, refusal, tmp_path):
    save_project(project := tmp_path / "p.leastwise", blank_document(), Display())
    assert "not replaced" in refusal("fit", write(LINE), "--save", project)
    os.link(tmp_path / "t.csv", tmp_path / "same.csv")
    assert "being read" in refusal("fit", tmp_path / "t.csv", "--trace", tmp_path / "same.csv")


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ([f"c{n}" for n in range(2400)], None),
        (
            [
                f"The reading of sensor number {n}, in the afternoon `run` (mV)" * 2
                for n in range(25)
            ],
            None,
        ),
        (["N·m", "x²", "pi", "1e5", "log", "e"], None),
        (["a"], "^".join("a" * 40)),
        (["a"], "-" * 39 + "a"),
    ],
)
def test_whatever_saves_opens(tmp_path, names, text):
    short = [f"k{n}" for n in range(len(names))]
    document = document_of(*read_pasted(",".join(short) + "\n" + ",".join("1" * len(names))))
    document = edits.compute_column(document, "sum", (text or "+".join(short)).replace("a", "k0"))
    document = edits.with_names(document, dict(zip(short, names, strict=True)))
    save_project(tmp_path / "p.leastwise", document, Display())
    opened = load_project(tmp_path / "p.leastwise")[0]
    assert opened.table["sum"].expression == document.table["sum"].expression


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are always text")
def test_a_name_that_is_not_utf_8(write, result, tmp_path):
    path = write(LINE, os.fsdecode(b"caf\xe9.csv"))
    result("fit", path, "--save", tmp_path / "m.json", "--report", tmp_path / "r.xlsx")
    save_project(
        project := path.with_suffix(".leastwise"), document_of(*read_table(path)), Display()
    )
    assert load_project(project)[0].receipt.name == "caf\ufffd.csv"


def test_reading_a_changed_file_again_moves_no_edit(write):
    path = write(LINE)
    old = document_of(*read_table(path)).excluding(np.array([0]))
    old = edits.rename_column(edits.type_cells(old, "y", np.array([3]), ["9"], "."), "y", "mass")
    same, lost = read_again(old, document_of(*read_table(write(LINE))))
    assert (same.table.values("mass").tolist(), same.spec, lost) == ([2, 4, 6, 9], old.spec, [])
    moved, lost = read_again(old, document_of(*read_table(write("x,y\n4,8\n3,6\n2,4\n1,2\n"))))
    assert moved.table.values("mass").tolist() == [8, 6, 4, 2] and not moved.excluded.patches
    assert lost == ["your edits", "your exclusions"]


DECAY = "t,tau,y,z\n0,5,10.1,1\n1,3,6.2,4\n2,8,3.5,2\n3,1,2.3,8\n4,9,1.3,5\n5,2,0.9,7\n"


def curve(text, formula="y ~ t"):
    def change(document):
        spec = with_formula(spec_of(method="curve"), formula, document.table)
        return document.with_spec(with_curve(spec, text, document.table))

    return change


@pytest.mark.parametrize(
    "steps",
    [
        [lambda d: edits.with_names(d, {"y": "z", "z": "y"})],
        [lambda d: edits.delete_column(d, "t"), lambda d: edits.rename_column(d, "y", "t")],
        [curve("a + b*t^c", "log(y) ~ t")],
        [curve("exponential-decay", "sqrt(y) ~ t")],
        [lambda d: edits.delete_column(d, "tau"), curve("a*exp(-t/tau)")],
        [
            lambda d: d.with_spec(
                with_formula(spec_of(method="lasso", penalty=0.0), "y ~ t + t^2", d.table)
            )
        ],
    ],
)
def test_the_reproducing_command_gives_the_same_numbers(
    write, result, monkeypatch, tmp_path, steps
):
    monkeypatch.chdir(tmp_path)
    document = document_of(*read_table(write(DECAY)))
    for step in steps:
        document = step(document)
    save_project(tmp_path / "t.leastwise", document, Display())
    again = result(*shlex.split(reproducing(analysis := analyse(document)))[1:])
    assert [term["estimate"] for term in again["terms"]] == approx(estimates(analysis))


@pytest.mark.parametrize("text", ["a*exp(-t/tau)", "exponential-decay"])
def test_a_column_renamed_to_a_parameter_stays_apart_from_it(text):
    document = curve(text)(edits.delete_column(document_of(*read_pasted(DECAY)), "tau"))
    document = document.with_spec(parameters=(Parameter("tau", high=1.5),))
    renamed = analyse(edits.rename_column(document, "t", "tau"))
    assert estimates(renamed) == approx(estimates(analyse(document)))
    assert dict(renamed.model.estimates)["tau_"] == 1.5


@pytest.mark.parametrize(
    ("text", "from_a_sheet", "rows"),
    [
        ('"Hi there\nOk\nBye"\n', False, [['"Hi there'], ["Ok"], ['Bye"']]),
        ('"5 inch\t1\n6 inch"\t2', False, [['"5 inch', "1"], ['6 inch"', "2"]]),
        ('"Hi" he said\r\n"a ""b"""\r\n', True, [['"Hi" he said'], ['a "b"']]),
        ('"two\nlines"\n', True, [["two\nlines"]]),
        ('"two\nlines"\t1\nb\t2\n', False, [["two\nlines", "1"], ["b", "2"]]),
        ("1\n\n3", False, [["1"], [""], ["3"]]),
    ],
)
def test_pasted_lines_merge_only_where_a_sheet_quoted_a_cell(text, from_a_sheet, rows):
    assert split_pasted(text, from_a_sheet) == rows


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full and signals")
def test_a_closed_output_and_an_interrupt_leave_no_traceback(write):
    leastwise = f"{shlex.quote(sys.executable)} main.py fit"
    for ending, status in {">&-": 0, ">/dev/full": 2, "| true": 0}.items():
        line = f"{leastwise} {shlex.quote(str(write(LINE)))} {ending}"
        done = subprocess.run(line, shell=True, cwd=ROOT, capture_output=True, text=True)
        assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    with subprocess.Popen(
        [*shlex.split(leastwise), "-"], cwd=ROOT, preexec_fn=heed, **pipes
    ) as waiting:
        waiting.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so it is being read
        waiting.send_signal(signal.SIGINT)
        assert (waiting.communicate()[1], waiting.returncode) == (b"", 130)


def test_typed_identifiers_and_codes_mean_what_they_do_in_the_file(tmp_path):
    document = document_of(*read_pasted("# missing = -999\nzip,y\n1201,2\n1202,4\n"))
    document = edits.paste(document, np.arange(2), 0, [["00777", "-999"], ["9" * 18, "ND"]], ".")
    save_project(tmp_path / "p.leastwise", document, Display())
    table = load_project(tmp_path / "p.leastwise")[0].table
    assert written(table) == f"zip,y\n00777,-999\n{'9' * 18},ND\n"
    assert np.isnan(table.values("y")).all()
