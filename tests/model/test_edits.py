import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from model.core.expressions.parser import Mistake, parse_expression
from model.core.expressions.tree import evaluate, source
from model.core.notices import Refusal
from model.data import cells
from model.data.cells import Cells
from model.data.receipt import ReadOptions
from model.data.table import Table
from model.document import edits
from model.document.rereading import read_again
from model.methods.starting import document_of
from model.reading.read import read_pasted
from model.results.analysing import analyse
from tests.helpers import spec_of


@pytest.fixture
def document():
    return document_of(
        Table.of({"name": ["b", "A", None, "c"], "mass": [4.0, 1, 2, 1], "y": [8.0, 3, 5, np.nan]})
    )


def shown(document, name):
    return document.table.values(name, document.shown_rows()).tolist()


@given(
    st.lists(
        st.tuples(st.lists(st.integers(0, 29), unique=True, max_size=9), st.integers(0, 5)),
        max_size=12,
    )
)
def test_every_version_of_the_cells_keeps_its_values(changes):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "SMALL_PATCH", 4)
        versions = [(Cells(np.zeros(20)), np.append(np.zeros(20), [np.nan] * 10))]
        for ids, value in changes:
            plain = versions[-1][1].copy()
            plain[ids] = value
            versions.append((versions[-1][0].put(ids, value), plain))
    for version, plain in versions:
        np.testing.assert_equal(version.dense(30), plain)
        np.testing.assert_equal(version.take(np.arange(30)[::-1]), plain[::-1])
        assert (
            version.changed().tolist()
            == np.flatnonzero((plain != versions[0][1]) & ~np.isnan(plain)).tolist()
        )


def test_sorting_is_stable_with_missing_values_last(document):
    assert shown(edits.sort(document, "name", False), "name") == ["A", "b", "c", None]
    twice = edits.sort(edits.sort(document, "name", True), "mass", False)
    assert twice.shown_rows().tolist() == [3, 1, 2, 0]
    assert edits.add_row(
        edits.type_cells(twice, "mass", np.array([3]), ["99"], ".")
    ).shown_rows().tolist() == [3, 1, 2, 0, 4]


def test_a_filter_reaches_the_table_and_the_fit(document):
    filtered = edits.add_filter(document, "mass", "<", "3", ".")
    assert (shown(filtered, "mass"), analyse(filtered).errors.n) == ([1, 2, 1], 2)
    assert shown(edits.add_filter(document, "name", "contains", "a", "."), "name") == ["A"]
    assert len(edits.add_row(filtered).shown_rows()) == 4


def test_a_computed_column_follows_edits_renames_and_deletions(document):
    document = edits.compute_column(document, "", "log2(mass)")
    document = edits.type_cells(document, "mass", np.array([0, 1]), ["8", "0"], ".")
    document = edits.rename_column(document, "mass", "Body mass (g)")
    assert document.spec.predictors == ["Body mass (g)"]
    for each in (document, edits.delete_column(document, "Body mass (g)")):
        np.testing.assert_equal(shown(each, "log2(mass)"), [3, np.nan, 1, 0])
        assert analyse(each).model


def test_a_column_cannot_be_computed_from_itself(document):
    document = edits.compute_column(document, "z", "mass + 1")
    with pytest.raises(Refusal, match="no column “z”"):
        edits.compute_column(document, "z", "z + 1", replacing="z")


def test_pasting_grows_the_table(document):
    pasted = edits.paste(document, np.array([3]), 2, [["1,5", "new"], ["2,5", "old"]], ".")
    assert (shown(pasted, "y")[3:], shown(pasted, "Column 4")[2:]) == (
        [1.5, 2.5],
        [None, "new", "old"],
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2^3^2", 512),
        ("-x**2", -9),
        ("2^-1*4", 2),
        ("1 - x - 2", -4),
        ("12/x/2", 2),
        ("ln(exp(X))", 3),
        ("x²", 9),
        ("Body mass (g) / 2", 5),
        ("`a-b` * pi", 7 * np.pi),
        ("µ + वज़न", 3),
        ("1e-3*x", 0.003),
        ("9^9^9^9", np.inf),
        ("+".join("x" * 900), 2700),
    ],
)
def test_expressions(text, value):
    columns = {"x": 3.0, "Body mass (g)": 10.0, "a-b": 7.0, "µ": 1.0, "वज़न": 2.0}
    tree = parse_expression(text, list(columns))
    assert evaluate(tree, columns, 1)[0] == approx(value)
    assert len(text) > 100 or parse_expression(source(tree)) == tree


@pytest.mark.parametrize(
    ("text", "said", "span"),
    [
        ("log(mas)", "nearest is “mass”", (4, 7)),
        ("2 mass", "operator", (2, 6)),
        ("(mass", "bracket", (5, 5)),
        ("__import__('os')", "not a function", (0, 10)),
        ("mass[0]", "can't be used", (4, 5)),
        ("(" * 41 + "1" + ")" * 41, "40 levels", (41, 42)),
        ("1+" * 2500 + "1", "5,000", (0, 0)),
    ],
)
def test_a_mistake_is_pointed_at(text, said, span):
    with pytest.raises(Mistake, match=said) as caught:
        parse_expression(text, ["mass"])
    assert (caught.value.start, caught.value.stop) == span


def test_reading_again_keeps_what_it_can_and_names_the_rest():
    text = "name,x,y\na,1,2\nb,2,4\nTotal,3,6\nc,4,9\nd,5,9\n"
    old = edits.compute_column(document_of(*read_pasted(text)), "lx", "log(x)")
    old = edits.add_filter(old, "x", "<", "5", ".").with_spec(spec_of("y", "lx"))
    old = edits.add_column(edits.pin(old, without=(2,)), "notes")
    new, lost = read_again(old, document_of(*read_pasted(text, ReadOptions(keep_totals=True))))
    assert new.table.values("lx", new.shown_rows()) == approx(np.log([1, 2, 3, 4]))
    assert [(spec.predictors, spec.without) for spec in new.specs] == [(["lx"], ())] * 2
    assert lost == ["your exclusions", "the column “notes”"]


def test_reading_again_keeps_edits_while_the_rows_stay_put():
    text = "day,y\n01/02/2024,2\n02/02/2024,4\n03/02/2024,9\n"
    old = edits.type_cells(document_of(*read_pasted(text)), "y", np.array([0, 3]), ["7", "8"], ".")
    old = edits.add_column(old.excluding(np.array([1])), "notes")
    new, lost = read_again(old, document_of(*read_pasted(text, ReadOptions(date_order="mdy"))))
    assert not lost and new.table.names == ["day", "y", "notes"]
    assert new.table.values("y").tolist() == [7, 4, 9, 8] and new.excluded.changed() == [1]
    assert np.diff(new.table.values("day"))[:2].tolist() == [31, 29]


@pytest.mark.parametrize(
    ("row", "system", "typed", "value"),
    [
        ("1;0,25", ".", "1,005", 1.005),
        ("1;0,25", ".", "1.005", 1.005),
        ("1;0.25", ",", "1.005", 1.005),
        ("1;0.25", ".", "1,005", 1005),
    ],
)
def test_a_typed_number_may_use_the_files_decimal_mark(row, system, typed, value):
    document = document_of(*read_pasted(f"x;y\n{row}\n{row}\n"))
    assert (
        edits.type_cells(document, "y", np.array([0]), [typed], system).table.values("y")[0]
        == value
    )
