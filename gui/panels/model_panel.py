"""Chooses what is fitted."""

from PySide6.QtWidgets import QWidget

from gui import controls
from gui.workspace import Workspace
from model.design.expression import Name
from model.spec import plain_term


class ModelPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.response, self.predictor = controls.Choice(), controls.Choice()
        self.setLayout(
            controls.form({"Response (y)": self.response, "Predictor (x)": self.predictor})
        )
        self.response.chosen.connect(self._choose_response)
        self.predictor.chosen.connect(self._choose_predictor)
        workspace.document_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        document = self._workspace.document
        columns, spec = document.table.columns, document.spec
        self.response.offer({c.name: c.name for c in columns if c.kind == "number"})
        self.predictor.offer({c.name: c.name for c in columns if c.kind != "text"})
        self.response.set_value(spec.response.name if isinstance(spec.response, Name) else None)
        self.predictor.set_value(next(iter(spec.predictors), None))

    def _choose_response(self, name: str) -> None:
        spec = self._workspace.document.spec
        # Choosing the other axis's column swaps the two.
        swapped = name in spec.predictors and isinstance(spec.response, Name)
        terms = (plain_term(spec.columns[0]),) if swapped else spec.terms
        self._workspace.change_spec("choose response", response=Name(name), terms=terms)

    def _choose_predictor(self, name: str) -> None:
        spec = self._workspace.document.spec
        swapped = spec.response == Name(name) and spec.predictors
        response = Name(spec.predictors[0]) if swapped else spec.response
        self._workspace.change_spec(
            "choose predictor", response=response, terms=(plain_term(name),)
        )
