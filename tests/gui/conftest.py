import gc

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tests.driver import Driver, isolate


@pytest.fixture(scope="session", autouse=True)
def collect_on_the_gui_thread():
    gc.disable()
    gc.freeze()
    yield
    gc.enable()


@pytest.fixture
def app(qtbot, tmp_path):
    isolate(tmp_path)
    driver = Driver()
    yield driver
    driver.close()
    QApplication.clipboard().clear()  # off screen, Qt would free its contents after Python has gone
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    gc.collect(1)


@pytest.fixture
def answer(app):
    """Answers the next dialogs in turn: with a path, a button of a message box, or a function."""
    steps, timer = [], QTimer(interval=5)

    def look():
        dialog = QApplication.activeModalWidget()
        if not dialog or not steps or dialog.property("answered"):
            return
        dialog.setProperty("answered", True)
        step = steps.pop(0)
        # From a timer of its own, so that this one keeps running under a further dialog.
        QTimer.singleShot(0, lambda: respond(dialog, step))

    def respond(dialog, step):
        try:
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(step))
                dialog.accept()
            elif callable(step):
                step(dialog)
            else:
                dialog.button(step).click()
        except BaseException:
            dialog.reject()
            raise

    timer.timeout.connect(look)
    timer.start()
    yield lambda *more: steps.extend(more)
    timer.stop()
    assert not steps, "a dialog was expected"
