"""On a logarithmic axis, the readouts are in the table's own units."""

import re

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from pytest import approx

from tests.driver import axis_labels
from tests.shown.samples import number, sig

DOSES = pd.DataFrame({"dose": [0.5, 2, 10, 40, 300], "effect": [1, 4, 5, 9, 11]})


def test_the_hover_card_and_the_pointers_place_give_the_dose_and_not_its_logarithm(app, fit):
    fit(DOSES, "effect ~ log(dose)").show(app)
    assert app.canvas.figure.x_axis.log
    fitted = np.polyval(np.polyfit(np.log(DOSES.dose), DOSES.effect, 1), np.log(40))
    app.canvas.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    app.move((np.log10(40), 9), Qt.MouseButton.NoButton)
    (card,) = [layer for layer in app.canvas.overlay if type(layer).__name__ == "Card"]
    assert dict(card.lines) == {
        "row": "4",
        "dose": "40",
        "effect": "9",
        "on the line": sig(fitted, 6),
        "residual": sig(9 - fitted),
    }
    status = " ".join(label.text() for label in app.window.status.findChildren(QLabel))
    place = re.search(r"x (\S+) +y (\S+)", status)
    assert [number(text) for text in place.groups()] == approx([40, 9], rel=0.03)


def test_an_axis_of_less_than_a_decade_has_each_label_at_its_own_value(app, fit):
    fit(DOSES.assign(dose=[20, 30, 45, 60, 80]), "effect ~ log(dose)").show(app)
    labels = axis_labels(app.canvas, "bottom")
    assert app.canvas.figure.x_axis.log and len(labels) >= 2
    assert [at.x() for _, at in labels] == approx(
        [app.at(np.log10(number(text)), 5).x() for text, _ in labels], abs=2
    )
