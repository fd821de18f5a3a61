"""Works the window with every message between markers. Run alone, as labels are looked up once."""

import sys
from gettext import NullTranslations

from model.core import translation

# The tabs that each method must offer, among others.
TABS = {
    "ols": {"descent", "summary", "diagnostics", "compare", "predict", "working"},
    "ridge": {"penalty"},
    "curve": {"parameters", "suggest"},
    "pca": {"loadings"},
    "k-means": {"steps"},
    "passive-aggressive": {"five", "confusion", "steps"},
}


class Marking(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, many, n):
        return self.gettext(one if n == 1 else many)


def unmarked(texts):
    return [text for text in texts if not (text.startswith("⟦") and text.endswith("⟧"))]


def titles(menu):
    for action in menu.actions():
        # An example's title is the model's to translate.
        if not (action.isSeparator() or action.objectName().startswith("example_")):
            yield action.text()
        if action.menu():
            yield from titles(action.menu())


def main(folder):
    translation.use(Marking())

    from PySide6.QtWidgets import QApplication, QListWidget, QTextBrowser

    from model.methods.registry import METHODS
    from tests.driver import Driver, isolate

    errors = []
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    QApplication([])
    isolate(folder)
    app = Driver()
    window, tabs = app.window, app.window.tabs

    app.add((1, 1), (2, 3), (3, 2), (5, 4), (6, 7), (8, 6), (9, 9))
    assert len(app.workspace.analysis.rows) == 7 and "=" in app.equation
    app.do("mean")
    assert not unmarked(key.name for key in app.canvas.figure.legend)
    assert window.commands["undo"].text() == "⟦&Undo ⟦add point⟧⟧"
    app.tab("descent")
    app.do("play")
    assert window.commands["play"].text() == "⟦Pause⟧"
    app.do("reset")

    for method, expected in TABS.items():
        app.choose(window.model.method, METHODS[method].label)
        if window.model.pen.isVisible():
            app.choose(window.model.pen, window.model.pen.itemText(1))
            app.add((1, 8), (2, 6), (4, 9), (7, 3))
        assert app.workspace.analysis.model, (method, app.notice)
        offered = {key for key in tabs.pages if tabs.offers(key)}
        assert expected <= offered, (method, offered)
        for key in sorted(offered):
            assert app.tab(key) is tabs.current
            window.grab()  # some texts are made only in painting

    texts = [*titles(window.menuBar()), *map(tabs.tabText, range(tabs.count()))]
    assert len(texts) > 80 and not unmarked(texts), unmarked(texts)

    app.do("manual")
    reader = window.findChild(QTextBrowser)
    reader.window().findChild(QListWidget).setCurrentRow(1)
    assert reader.source().fileName() == "data.md"
    app.close()
    assert not errors


if __name__ == "__main__":
    main(sys.argv[1])
