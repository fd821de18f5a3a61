"""The settings behind "More options"."""

from PySide6.QtWidgets import QCheckBox, QWidget

from gui.panels.model.spec_field import SpecField
from gui.state.workspace import Workspace
from gui.widgets import controls
from gui.widgets.spec_slider import SpecSlider
from model.core import limits
from model.core.text.numbers import exact
from model.document import modelling
from model.fitting.formula import formula_text, with_formula
from model.fitting.spec import Spec
from model.methods import METHODS
from model.methods.classifiers.estimators import STRENGTHS
from model.results.regression import Regression

SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.5)
FOLDS = (0, 3, 5, 10, 20)


class MoreOptions(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, change = workspace, workspace.change_spec
        self.formula = SpecField(workspace, "Formula", with_formula, lambda d: formula_text(d.spec))
        self.formula.setToolTip(
            controls.tooltip(
                "y ~ a + b adds terms, a*b also their interaction, x^2 a power, C(x) makes a"
                " category, and - 1 drops the intercept."
            )
        )
        self.degree = SpecSlider(workspace, "degree", 1, limits.POWER, self._at_degree)
        self._degree_shown = controls.label()
        self._degree_shown.setFixedWidth(self.fontMetrics().horizontalAdvance("15") + 2)
        self.intercept = QCheckBox("Intercept")
        self.intercept.clicked.connect(lambda on: change(intercept=on))
        self.weights = controls.Choice()
        self.test = controls.Choice()
        self.folds = controls.Choice()
        self.weights.chosen.connect(
            lambda chosen: change(
                "weight rows", weights=chosen[0], weights_are_deviations=chosen[1]
            )
        )
        self.errors = controls.Choice({"classical": "classical", "hc3": "HC3 (robust)"})
        self.errors.chosen.connect(lambda errors: change(errors=errors))
        self.test.chosen.connect(lambda share: change("hold out rows", test=share))
        self.folds.chosen.connect(lambda folds: change("cross-validate", folds=folds))
        self.mix = controls.NumberField(
            "a number from 0 to 1", lambda mix: 0 <= mix <= 1, optional=False
        )
        self.mix.entered.connect(lambda mix: change(mix=mix))
        self.seed = controls.NumberField(
            "a whole number", lambda seed: 0 <= seed < 2**53 and seed % 1 == 0, optional=False
        )
        self.seed.entered.connect(lambda seed: change(seed=int(seed)))
        self.strength = controls.NumberField("a number above zero", lambda strength: strength > 0)
        self.strength.entered.connect(lambda strength: change(strength=strength))
        self.lists = {
            "regulariser": controls.Choice({"l2": "l2", "l1": "l1", "elasticnet": "elastic net"}),
            "tokens": controls.Choice(
                {None: "automatic", "words": "words", "characters": "characters"}
            ),
            "tfidf": controls.Choice({True: "tf-idf", False: "counts"}),
            "rotate": controls.Choice({True: "varimax", False: "none"}),
        }
        for key, choice in self.lists.items():
            choice.chosen.connect(lambda value, key=key: change(**{key: value}))
        # Each row's label, its control, and what the method must offer for it to show.
        self._rows: list[tuple[str, QWidget, str]] = [
            ("Degree", controls.holding(controls.row(self.degree, self._degree_shown)), "degree"),
            ("", self.intercept, "formula"),
            ("Weights", self.weights, "weights"),
            ("Errors", self.errors, "errors"),
            ("Strength", self.strength, "strength"),
            ("Penalty", self.lists["regulariser"], "regulariser"),
            ("Terms", self.lists["tokens"], "text"),
            ("Weighting", self.lists["tfidf"], "text"),
            ("Rotation", self.lists["rotate"], "rotate"),
            ("Lasso share", self.mix, "mix"),
            ("Test rows", self.test, "split"),
            ("Folds", self.folds, "folds"),
            ("Seed", self.seed, "seed"),
        ]
        self._form = controls.form({name: field for name, field, _ in self._rows}, 10)
        self.setLayout(controls.column(self.formula, self._form, gap=6))
        workspace.document_changed.connect(self._refresh)
        workspace.analysis_changed.connect(self._refresh)
        self._refresh()

    @property
    def _along(self) -> str | None:
        """The numeric predictor on the canvas."""
        analysis = self._workspace.analysis
        numeric = isinstance(analysis, Regression) and analysis.slicer.x_axis.kind != "text"
        return analysis.slicer.along if numeric and isinstance(analysis, Regression) else None

    def _at_degree(self, spec: Spec, degree: int) -> Spec:
        return spec.with_degree(self._along, degree) if self._along else spec

    def _refresh(self) -> None:
        document = self._workspace.document
        spec, along = document.spec, self._along
        offers: set[str] = {
            *METHODS[spec.method].offers,
            *self._workspace.analysis.offers & {"text"},
        }
        if along and spec.degree(along) and "formula" in offers:
            offers.add("degree")
            self.degree.show_value(spec.degree(along))
            self._degree_shown.setText(str(spec.degree(along)))
        if spec.test or spec.folds or offers & {"penalty", "classes", "k", "curve"}:
            offers.add("seed")
        if "regulariser" in offers and spec.regulariser == "elasticnet":
            offers.add("mix")
        if "strength" in offers:
            name, *usual = STRENGTHS[spec.method]
            self._form.labelForField(self.strength).setProperty("text", name)
            self.strength.setPlaceholderText(
                f"auto: {exact(usual['text' in offers], controls.decimal_mark())}"
            )
            self.strength.set_value(spec.strength)
        for key, choice in self.lists.items():
            choice.set_value(getattr(spec, key))
        for _, field, needed in self._rows:
            self._form.setRowVisible(field, needed in offers)
        self.formula.setVisible("formula" in offers)
        self.intercept.setChecked(spec.intercept)
        self.weights.offer(modelling.weightings(document, along))
        self.weights.set_value((spec.weights, bool(spec.weights and spec.weights_are_deviations)))
        self.errors.set_value(spec.errors)
        self.test.offer(
            {share: f"{share:.0%}" if share else "none" for share in sorted({*SHARES, spec.test})}
        )
        self.test.set_value(spec.test)
        unset = "usual (5)" if "classes" in offers else "no cross-validation"
        self.folds.offer({k: f"{k}-fold" if k else unset for k in sorted({*FOLDS, spec.folds})})
        self.folds.set_value(spec.folds)
        self.mix.set_value(spec.mix)
        self.seed.set_value(spec.seed)
