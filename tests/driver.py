"""Works the real window with mouse and key events, for tests, benchmarks and pictures."""

import time

from PySide6.QtCore import QEvent, QPoint, QPointF, QSettings, QStandardPaths, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QToolButton

from gui.app import configure
from gui.state.jobs import Lane
from gui.state.throttle import Throttle
from gui.window import Window
from model.examples.catalogue import EXAMPLES
from model.methods.starting import first_spec
from model.views.display import Display

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def isolate(folder):
    """Keep away from the settings of whoever runs this."""
    configure(QApplication.instance())
    QStandardPaths.setTestModeEnabled(True)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    QSettings().setValue("folder", str(folder))
    QSettings().setValue("recovery_folder", f"{folder}/recovery")


def axis_labels(plot, side):
    """What an axis paints: each text, and its middle in the widget."""
    plot.grab()
    axis = plot.getAxis(side)
    return [(text, axis.mapToScene(room.center())) for room, _, text in axis.picture[2]]


class Driver:
    patience = 60  # seconds

    def __init__(self, size=(1280, 720)):
        self.window = window = Window()
        self.workspace = window.workspace
        self.canvas = window.canvas
        self.playback = window.workspace.playback
        self.table = window.table.view
        self._throttles = window.findChildren(Throttle)
        self._lanes = window.findChildren(Lane)  # once, as the search would show in benchmarks
        window.resize(*size)
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window, 1000)
        self.settle()

    def close(self):
        self.workspace.history.setClean()
        self.window.files.may_discard = lambda: True
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, until):
        deadline = time.monotonic() + self.patience
        QApplication.processEvents()
        while not until():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.001)
            QApplication.processEvents()

    def catch_up(self):
        """Do now what was put off for a moment, and say whether there was any."""
        for throttle in (waiting := [each for each in self._throttles if each.isActive()]):
            throttle.flush()
        return bool(waiting)

    def settle(self):
        dialog = QApplication.activeModalWidget()
        lanes = [*self._lanes, *(dialog.findChildren(Lane) if dialog else ())]
        self.wait(lambda: not (self.catch_up() or any(lane.busy for lane in lanes)))
        # With no window manager, a dialog or a list never hands the focus back.
        if not ((active := QApplication.activeWindow()) and active.isVisible()):
            self.window.activateWindow()
            QApplication.processEvents()

    def open(self, path, answer=True):
        """Where the window asks what to explain, the `answer` is the command line's guess."""
        self.window.files.open(path)
        self.settle()
        workspace = self.workspace
        if answer and workspace.document.is_undecided:
            guessed = workspace.document.with_spec(first_spec(workspace.document.table))
            self.window.files.load(lambda: (guessed, Display(edit_points=False)), path)
            self.settle()
        if answer:
            self.window.table.sides.setCurrentIndex(1)

    def at(self, x, y, plot=None):
        frame = (plot or self.canvas).frame
        return (frame.point(x, y) + frame.rect.topLeft()).toPoint()

    def wheel(self, at, across=0, up=0, modifiers=PLAIN, pixels=(0, 0), plot=None):
        viewport = (plot or self.canvas).viewport()
        places = QPointF(at), QPointF(viewport.mapToGlobal(at))
        turn = QPoint(*pixels), QPoint(across, up), Qt.MouseButton.NoButton, modifiers
        event = QWheelEvent(*places, *turn, Qt.ScrollPhase.NoScrollPhase, False)
        QApplication.sendEvent(viewport, event)

    def pinch(self, at, growth):
        viewport = self.canvas.viewport()
        kind = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice(), 2
        places = viewport.mapTo(self.window, at), viewport.mapToGlobal(at)
        event = QNativeGestureEvent(*kind, QPointF(at), *map(QPointF, places), growth, QPointF())
        QApplication.sendEvent(viewport, event)

    def click(self, x, y, modifiers=PLAIN, plot=None):
        QTest.mouseClick((plot or self.canvas).viewport(), LEFT, modifiers, self.at(x, y, plot))
        self.settle()

    def add(self, *points):
        for point in points:
            self.click(*point)

    def press(self, x, y, modifiers=PLAIN, plot=None):
        QTest.mousePress((plot or self.canvas).viewport(), LEFT, modifiers, self.at(x, y, plot))

    def move(self, point, buttons=LEFT, plot=None):
        viewport = (plot or self.canvas).viewport()
        at = QPointF(point if isinstance(point, QPoint) else self.at(*point, plot))
        event = QMouseEvent(
            QEvent.Type.MouseMove,
            at,
            viewport.mapToGlobal(at),
            Qt.MouseButton.NoButton,
            buttons,
            PLAIN,
        )
        QApplication.sendEvent(viewport, event)

    def release(self, point, plot=None):
        at = point if isinstance(point, QPoint) else self.at(*point, plot)
        QTest.mouseRelease((plot or self.canvas).viewport(), LEFT, PLAIN, at)
        self.settle()

    def drag(self, start, end, modifiers=PLAIN, plot=None):
        to = self.at(*end, plot)
        self.press(*start, modifiers, plot)
        self.move(to, plot=plot)
        self.release(to, plot)

    def key(self, key, modifiers=PLAIN, widget=None):
        widget = widget or self.canvas
        widget.setFocus()
        QTest.keyClick(widget, key, modifiers)
        self.settle()

    def push(self, button):
        assert button.isVisible() and button.isEnabled()
        QTest.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))
        self.settle()

    def do(self, name):
        """Click the command's button if it has one, or else choose it as its menu would."""
        action = self.window.commands[name]
        buttons = [
            b for b in action.associatedObjects() if isinstance(b, QToolButton) and b.isVisible()
        ]
        if buttons:
            self.push(buttons[0])
        else:
            assert action.isEnabled() and action.isVisible()
            action.trigger()
            self.settle()

    def choose(self, choice, text):
        assert choice.isVisible() and choice.findText(text) >= 0
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        QTest.keyClick(choice.view(), Qt.Key.Key_Return)
        self.settle()

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def click_cell(self, row, column, modifiers=PLAIN):
        index = self.table.cells.index(row, column)
        self.table.scrollTo(index)
        QTest.mouseClick(
            self.table.viewport(), LEFT, modifiers, self.table.visualRect(index).center()
        )

    def type_cell(self, row, column, text):
        self.click_cell(row, column)
        self.key(Qt.Key.Key_F2, widget=self.table)
        self.enter(QApplication.focusWidget(), text)

    def column(self, name):
        return self.workspace.document.table.values(name, self.table.cells.ids).tolist()

    @property
    def equation(self):
        return self.window.findChild(QLabel, "equation").text()

    @property
    def notice(self):
        self.catch_up()
        return self.window.notices.text.text()

    @property
    def sheets(self):
        panel = self.window.results
        self.catch_up()
        panel.disclosure.setChecked(True)
        return [view for view in (*panel.sheets.views, panel.statistics) if view.isVisible()]

    def example(self, title, step=0):
        self.do(f"example_{[each.title for each in EXAMPLES].index(title)}")
        for _ in range(step):
            self.push(self.window.lesson.next)

    def tab(self, title):
        tabs = self.window.tabs
        place, page = next(
            each for each in enumerate(tabs.pages.values()) if title in (each[1].title, each[1].key)
        )
        assert tabs.isTabVisible(place)
        tabs.setCurrentIndex(place)  # which also scrolls to it
        QTest.mouseClick(tabs, LEFT, PLAIN, tabs.tabRect(place).center())
        self.settle()
        return page

    @property
    def metrics(self):
        return {name: values[0] for name, *values in self.sheets[1].texts()[1:]}
