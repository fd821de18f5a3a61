"""A table of results puts each text, tint, tooltip and click in its own cell."""

from unittest.mock import patch

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.widgets import sheets
from model.core.distributions import PValue
from model.core.notices import Undefined
from model.views.sheet import Estimated, Heading, Sheet

COLUMNS = Heading("left", "about left"), Heading("mid", "about mid"), Heading("end", "about end")
SHEET = Sheet(
    "Title",
    COLUMNS,
    (
        (Heading("one", "about one"), (0.9, -0.3, 0.5)),
        (Heading("two"), (Undefined("why not"), 0.6, Estimated(1 / 3))),
        (Heading("=three"), (-1.0, 0.1, "a<b")),
    ),
    heat=2,
)
TEXTS = [
    ["Title", "left", "mid", "end"],
    ["one", "0.9", "−0.3", "0.5"],
    ["two", "–", "0.6", "≈ 0.333"],
    ["=three", "−1", "0.1", "a<b"],
]


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := sheets.SheetView())
    view.show_sheet(SHEET)
    view.resize(500, view.sizeHint().height())
    return view


def painted(view):
    """The box of each text, and the box and colour of each fill."""
    boxes, fills = {}, []

    class Recorder(QPainter):
        def drawText(self, box, alignment, text):
            assert bool(alignment & Qt.AlignmentFlag.AlignRight) == (box.left() > 0)
            # A name may run on to the end of its line, so only its own room is noted.
            room = self.fontMetrics().horizontalAdvance(text)
            boxes[text] = box if box.left() else QRect(0, box.top(), room, box.height())

        def fillRect(self, *arguments):
            fills.append(arguments)

    with patch.object(sheets, "QPainter", Recorder):
        view.grab()
    return boxes, fills


def test_texts_stand_in_rows_and_columns_with_room_for_each(view):
    boxes, _ = painted(view)
    assert list(boxes) == [text for row in TEXTS for text in row]
    for row, above in zip(TEXTS, [None, *TEXTS], strict=False):
        for place, text in enumerate(row):
            box, heading = boxes[text], boxes[TEXTS[0][place]]
            assert box.left() == heading.left() and (box.right() == heading.right() or not place)
            assert box.top() == boxes[row[0]].top() and view.rect().contains(box)
            assert box.width() >= view.fontMetrics().horizontalAdvance(text)
            assert box.left() > boxes[row[place - 1]].right() if place else box.left() == 0
            assert not above or 0 < box.top() - boxes[above[place]].bottom() < 5


def test_correlations_are_tinted_by_size_and_sign_and_the_marked_row_from_end_to_end(view):
    view.marked = 1
    boxes, fills = painted(view)
    tints = {
        text: fill[1]
        for fill in fills
        for text, box in boxes.items()
        if len(fill) == 2 and box.contains(fill[0].center())
    }
    sizes = {"0.9": 0.9, "−0.3": 0.3, "0.6": 0.6, "−1": 1, "0.1": 0.1}
    full = tints["−1"].alphaF()
    assert {text: tint.alphaF() / full for text, tint in tints.items()} == pytest.approx(
        sizes, abs=0.01
    )
    assert tints["0.9"].rgb() == tints["0.1"].rgb() != tints["−1"].rgb() == tints["−0.3"].rgb()
    (mark,) = [fill[:4] for fill in fills if len(fill) == 5 and fill[3] > 1]
    assert mark == boxes["two"].united(boxes["≈ 0.333"]).getRect()


def test_a_tooltip_joins_the_cells_reason_its_rows_words_and_its_columns(view):
    boxes, _ = painted(view)
    for text, expected in {
        "Title": [""],
        "left": ["about left"],
        "one": ["about one"],
        "0.9": ["about one", "about left"],
        "−0.3": ["about one", "about mid"],
        "–": ["why not", "two", "about left"],
        "≈ 0.333": [
            "Estimated from a sample of the rows while the line moves.",
            "two",
            "about end",
        ],
        "a<b": ["=three", "about end"],
    }.items():
        assert view.tip_at(*boxes[text].center().toTuple()).split("\n\n") == expected
    below = boxes["a<b"].center() + QPoint(0, boxes["a<b"].height())
    assert view.tip_at(*below.toTuple()) == ""
    assert view.tip_at(boxes["0.5"].right() + 5, boxes["0.5"].center().y()).endswith("about end")


def test_a_click_names_the_row_and_the_cell_under_it(view):
    boxes, clicks = painted(view)[0], []
    view.row_clicked.connect(clicks.append)
    view.cell_clicked.connect(lambda *cell: clicks.append(cell))
    for text in ("mid", "one", "0.9", "≈ 0.333", "0.1"):
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=boxes[text].center())
    QTest.mouseClick(view, Qt.MouseButton.RightButton, pos=boxes["0.9"].center())
    assert clicks == [0, 0, (0, 0), 1, (1, 2), 2, (2, 1)]


def test_a_copy_has_whole_numbers_blanks_and_harmless_text(view):
    view.copy()
    copied = QApplication.clipboard().mimeData()
    text, table = copied.text(), copied.html()
    QApplication.clipboard().clear()
    assert [line.split("\t") for line in text.splitlines()] == [
        TEXTS[0],
        ["one", "0.9", "-0.3", "0.5"],
        ["two", "", "0.6", "0.3333333333333333"],
        ["'=three", "-1", "0.1", "a<b"],
    ]
    assert table.endswith("<td>-1</td><td>0.1</td><td>a&lt;b</td></tr></table>")


def test_a_p_has_three_digits_and_a_fixed_place_has_no_negative_zero():
    plain, fixed = Sheet("", (), ()), Sheet("", (), (), decimals=2)
    chances = [plain.text(PValue(p)) for p in (0.012345, 2e-300, 0)]
    assert chances == ["0.0123", "2e−300", "< 1e−300"]
    assert [fixed.text(value) for value in (0.5, -0.004, -1.236)] == ["0.50", "0.00", "−1.24"]
