"""The class that a click on the canvas adds."""

from gui import theme
from gui.state.workspace import Workspace
from gui.widgets import controls
from model.core.translation import _
from model.document import modelling


class PenPicker(controls.Choice):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.setToolTip(
            controls.tooltip(
                _("The class that a click adds. On the canvas, the keys 1 to 9 choose it too.")
            )
        )
        self.chosen.connect(lambda name: workspace.change_display(pen=name))
        for signal in (workspace.analysis_changed, workspace.display_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        view = self._workspace.analysis.view
        if view.pen:
            pens = modelling.pens(self._workspace.document, view)
            self.offer(
                {
                    name: name if name in view.group_names else _("{name} (new)").format(name=name)
                    for name in pens
                }
            )
            self.set_value(
                modelling.pen_in_use(self._workspace.document, view, self._workspace.display.pen)
            )
            for place in range(len(pens)):
                self.setItemIcon(place, theme.icon("circle-fill", place))
