"""Chooses a plot's size and format, beside a true preview."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QLineEdit, QWidget

from gui import theme
from gui.plots.export import FORMATS, Page, image_of
from gui.plots.figure import Figure
from gui.widgets import controls
from gui.widgets.numbers import NumberField
from model.core.translation import _

PREVIEW = 560, 380
INCHES = {"cm": 1 / 2.54, "inches": 1.0}
UNITS = {"cm": _("cm"), "inches": _("inches")}
PRESETS = {
    Page(): _("Page of a report"),
    Page(3.35, 2.6, 600, 8.0): _("Column of a paper"),
    Page(12.0, 6.75, 160, 20.0): _("Slide"),
}


class ExportPlotDialog(QDialog):
    def __init__(self, parent: QWidget, figures: list[tuple[str, Figure]], page: Page) -> None:
        """`figures` are named, and the first is chosen to begin with."""
        super().__init__(parent)
        controls.having(self, windowTitle=_("Export plot"))
        self._figures = [figure for _name, figure in figures]
        self.page = page
        self.plot = controls.Choice({place: name for place, (name, _figure) in enumerate(figures)})
        self.format = controls.Choice({format: format.upper() for format in FORMATS})
        self.unit = controls.Choice(UNITS)
        self.width_field, self.height_field = (
            NumberField(
                _("Type a size from 1 to 50 inches."),
                lambda n: 1 <= n * INCHES[self.unit.value] <= 50,
                optional=False,
            )
            for _side in range(2)
        )
        self.dpi = NumberField(
            _("Type a number from 30 to 2400."), lambda dpi: 30 <= dpi <= 2400, optional=False
        )
        self._pixels = controls.label(muted=True)
        self.preset = controls.having(controls.Choice(PRESETS), placeholderText=_("Custom"))
        self.points = NumberField(
            _("Type a size from 4 to 72 points."), lambda points: 4 <= points <= 72, optional=False
        )
        self.words = {name: QLineEdit() for name in ("title", "x", "y")}
        self.legend = QCheckBox(_("Show"))
        self.legend.setChecked(True)
        self._preview = controls.having(
            QLabel(alignment=Qt.AlignmentFlag.AlignCenter), accessibleName=_("Preview")
        )
        self._preview.setFixedSize(*PREVIEW)
        self._form = controls.form(
            {
                _("Plot"): self.plot,
                _("Format"): self.format,
                _("Preset"): self.preset,
                _("Unit"): self.unit,
                _("Width"): self.width_field,
                _("Height"): self.height_field,
                _("DPI"): self.dpi,
                "": self._pixels,
                _("Font size"): self.points,
                _("Title"): self.words["title"],
                _("X axis"): self.words["x"],
                _("Y axis"): self.words["y"],
                _("Legend"): self.legend,
            }
        )
        side = controls.column(
            self._form, controls.STRETCH, controls.dialog_buttons(self, _("Save…"))
        )
        self.setLayout(controls.row(self._preview, side, margin=theme.MARGIN, gap=theme.MARGIN))
        self.plot.chosen.connect(self._follow_plot)
        self.preset.chosen.connect(lambda page: self._change(**vars(page)))
        self.points.entered.connect(lambda points: self._change(points=points))
        self.legend.toggled.connect(self._refresh)
        for field in self.words.values():
            field.setMinimumWidth(200)
            field.textEdited.connect(self._refresh)
        for choice in (self.format, self.unit):
            choice.chosen.connect(self._refresh)
        self.width_field.entered.connect(lambda n: self._change(width=n * INCHES[self.unit.value]))
        self.height_field.entered.connect(
            lambda n: self._change(height=n * INCHES[self.unit.value])
        )
        self.dpi.entered.connect(lambda dpi: self._change(dpi=round(dpi)))
        self._follow_plot()

    @property
    def figure(self) -> Figure:
        figure = self._figures[self.plot.value]
        title, across, up = (field.text() for field in self.words.values())
        return replace(
            figure,
            title=title,
            x_axis=replace(figure.x_axis, title=across),
            y_axis=replace(figure.y_axis, title=up),
            legend=figure.legend if self.legend.isChecked() else (),
        )

    def _follow_plot(self) -> None:
        figure = self._figures[self.plot.value]
        texts = figure.title, figure.x_axis.title, figure.y_axis.title
        for field, text in zip(self.words.values(), texts, strict=True):
            field.setText(text)
            field.setCursorPosition(0)
        self._form.setRowVisible(self.legend, bool(figure.legend))
        self._refresh()

    def _change(self, **changes: float) -> None:
        self.page = replace(self.page, **changes)  # type: ignore[arg-type]
        self._refresh()

    def _refresh(self) -> None:
        page = self.page
        inches = INCHES[self.unit.value]
        ratio = self.devicePixelRatioF()
        self.width_field.set_value(round(page.width / inches, 2))
        self.height_field.set_value(round(page.height / inches, 2))
        self.dpi.set_value(page.dpi)
        self.points.set_value(page.points)
        self.preset.set_value(page)
        self._pixels.setText(
            _("{width} × {height} pixels").format(
                width=page.pixels.width(), height=page.pixels.height()
            )
        )
        for field in (self.dpi, self._pixels):
            self._form.setRowVisible(field, self.format.value == "png")
        dpi = int(min(PREVIEW[0] / page.width, PREVIEW[1] / page.height) * ratio)
        picture = QPixmap.fromImage(image_of(self.figure, replace(page, dpi=dpi)))
        picture.setDevicePixelRatio(ratio)
        self._preview.setPixmap(picture)

    def accept(self) -> None:
        if all(
            field.take() for field in (self.width_field, self.height_field, self.dpi, self.points)
        ):
            super().accept()
