"""python -m tests.pictures: remakes the pictures of the manual from the real window."""

import os
import tempfile
import time

from PySide6.QtWidgets import QApplication

from gui.plots.animation import save_animation
from resources import DOCS
from tests.driver import Driver, isolate

FOLDER = DOCS / "pictures"


def main():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    QApplication([])
    isolate(tempfile.mkdtemp())
    app = Driver()
    app.window.files.may_discard = lambda: True
    app.do("light")

    def take(name):
        later = time.monotonic() + 0.4
        app.wait(lambda: time.monotonic() > later)
        app.settle()
        app.window.grab().save(str(FOLDER / f"{name}.png"))

    take("empty")
    app.add((1, 2.4), (2, 1.9), (3.1, 4.4), (4, 3.3), (5.2, 6.3), (6.3, 5), (7.4, 7.9), (8.8, 7.2))
    take("line")
    app.do("step")
    workspace = app.workspace
    race, ranges = workspace.descent.race, app.canvas.frame.ranges
    save_animation(FOLDER / "descent.gif", workspace.analysis, workspace.display, race, ranges)
    app.playback.scrub(0.3)
    take("descent")
    app.example("Chance", 1)
    workspace.player.playback.scrub(1)
    take("sampling")
    app.example("Over-fitting", 2)
    take("overfitting")
    app.example("Several predictors", 2)
    app.tab("Diagnostics")
    take("regression")
    app.window.table.sides.setCurrentIndex(0)
    app.tab("Effects")
    take("effects")
    app.example("Dose-response")
    app.tab("Parameters")
    take("curve")
    app.do("dark")
    app.example("Two classes")
    app.tab("Confusion")
    take("classes")
    app.do("present")
    app.window.showNormal()  # off screen, the screen has a size of its own
    app.window.resize(1280, 720)
    app.example("A first line", 2)
    app.playback.seek(4)
    take("present")
    app.close()


if __name__ == "__main__":
    main()
