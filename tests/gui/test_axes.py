"""Each label must stand where a point with that value is drawn."""

import math
import re
import threading
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF, QTransform
from pytest import approx

from gui import theme
from gui.plots import export, layers
from gui.plots.chart import Chart
from gui.plots.export import Page, encoded, image_of, print_font
from gui.plots.figure import Figure, Key
from gui.plots.layers import Marks
from gui.plots.plot import Plot
from model.views.view import Axis
from tests.driver import axis_labels

SVG = "{http://www.w3.org/2000/svg}"
LEVELS = ("north", "east", "south", "west")
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", ", \u2009\u202f\u00a0")


def number(text):
    return float(text.translate(RAISED).replace("×10", "e"))


def day(text):
    return (date.fromisoformat((text + "-01-01")[:10]) - date(1970, 1, 1)).days


# An axis, its range, and how a reader turns a label into a position.
AXES = {
    "numbers": (Axis("v"), (-13.0, 47.0), number),
    "large": (Axis("v"), (1e15, 1e15 + 40), number),
    "small": (Axis("v"), (1e-15, 9e-15), number),
    "years": (Axis("v", "date"), (15_000.0, 19_000.0), day),
    "months": (Axis("v", "date"), (18_000.0, 18_300.0), day),
    "days": (Axis("v", "date"), (18_000.0, 18_030.0), day),
    "logarithms": (Axis("v", log=True), (-1.2, 3.4), lambda text: math.log10(number(text))),
    "categories": (Axis("v", "text", levels=LEVELS), (-0.6, 3.4), LEVELS.index),
}
NO_LABELS = Axis("v", "text", levels=("",))
each_axis = pytest.mark.parametrize("name", AXES)
each_side = pytest.mark.parametrize("which", [0, 1], ids=["x", "y"])


def marked(name, which):
    """A figure with two points, and where they stand along the axis."""
    axis, (low, high), _ = AXES[name]
    places = np.array([low + (high - low) / 8, high - (high - low) / 4])
    order = slice(None, None, -1 if which else 1)
    dots = Marks(*(places, np.array([1.3, 1.7]))[order], "fit")
    return Figure(*(axis, NO_LABELS)[order], ((low, high), (1.0, 2.0))[order], (dots,)), places


def check(name, labels, places, pixels, within):
    scale = (pixels[1] - pixels[0]) / (places[1] - places[0])
    expected = [pixels[0] + (AXES[name][2](text) - places[0]) * scale for text, _ in labels]
    assert len(labels) >= 2
    assert [pixel for _, pixel in labels] == approx(expected, abs=within)


def drawn(svg, tag):
    """The elements with a tag, each with the transform that it is under."""
    for group in ElementTree.fromstring(svg).iter(f"{SVG}g"):
        for element in group.findall(SVG + tag):
            numbers = re.findall(r"[-+.\de]+", group.get("transform").removeprefix("matrix"))
            yield element, QTransform(*map(float, numbers))


@each_axis
@each_side
def test_labels_match_their_positions_on_screen(qtbot, name, which):
    figure, places = marked(name, which)
    qtbot.addWidget(plot := Plot("Plot"))
    plot.resize(900, 500)
    plot.show_figure(figure)
    plot.show()
    image = plot.grab().toImage()
    colours = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    down, across = np.nonzero(colours == theme.current().colour("fit").rgb())
    first = across < across.mean()
    pixels = [(across, down)[which][dot].mean() + 0.5 for dot in (first, ~first)]
    labels = axis_labels(plot, ("bottom", "left")[which])
    check(name, [(text, at.toTuple()[which]) for text, at in labels], places, pixels, 1.5)


@each_axis
@each_side
def test_labels_match_their_positions_in_an_svg(qapp, name, which):
    figure, places = marked(name, which)
    svg, metrics = encoded(figure, Page(), "svg"), QFontMetricsF(print_font(Page().points))
    pixels = [
        moved.map(float(dot.get("cx")), float(dot.get("cy")))[which]
        for tag in ("circle", "ellipse")
        for dot, moved in drawn(svg, tag)
    ]
    labels = []
    for label, moved in drawn(svg, "text"):
        x = float(label.get("x")) + metrics.horizontalAdvance(label.text) / 2
        y = float(label.get("y")) - (metrics.ascent() - metrics.descent()) / 2
        if label.text != "v":
            labels.append((label.text, moved.map(x, y)[which]))
    check(name, labels, places, pixels, 1.5)
    assert b"<image" not in svg


def test_crowded_categories_are_slanted_and_none_is_dropped(qapp):
    levels = tuple(f"level number {place}" for place in range(12))
    figure = Figure(Axis("v", "text", levels=levels), NO_LABELS, ((-0.6, 11.4), (1.0, 2.0)))
    texts = drawn(encoded(figure, Page(), "svg"), "text")
    slanted = [(moved.dx(), label.text) for label, moved in texts if -0.8 < moved.m12() < -0.6]
    assert tuple(text for _, text in sorted(slanted)) == levels


def test_markup_stays_text(qapp):
    names = ["<b>x</b>", "<i>y &amp; z", "<u>key</u>", "<s>title</s>"]
    across, up, key, title = names
    figure = Figure(Axis(across), Axis(up), ((0, 1), (0, 1)), (), (Key(key, 0),), title=title)
    assert set(names) <= {label.text for label, _ in drawn(encoded(figure, Page(), "svg"), "text")}


def test_an_image_in_strips_is_the_same_image(qapp, monkeypatch):
    figure, _ = marked("numbers", 0)
    whole = image_of(figure, Page(dpi=96))
    monkeypatch.setattr(export, "STRIP_PIXELS", 60_000)
    strips = image_of(figure, Page(dpi=96))
    first, second = (np.frombuffer(image.constBits(), np.uint8) for image in (whole, strips))
    assert np.abs(first.astype(int) - second).max() <= 2


def test_an_export_bins_on_its_worker_and_draws_on_the_gui_thread(app, write, monkeypatch):
    rows = np.random.default_rng(0).normal(size=(5_000, 2))
    app.open(write("x,y\n" + "\n".join(f"{x},{y}" for x, y in rows)))
    on_gui_thread = {"gather": set(), "show_figure": set()}

    def watch(owner, name):
        real = getattr(owner, name)

        def watched(*arguments):
            on_gui_thread[name].add(threading.current_thread() is threading.main_thread())
            return real(*arguments)

        monkeypatch.setattr(owner, name, watched)

    watch(layers, "gather")
    watch(Chart, "show_figure")
    app.canvas.copy_asked.emit()
    app.settle()
    assert on_gui_thread == {"gather": {False}, "show_figure": {True}}
