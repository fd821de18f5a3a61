"""Every colour, size and icon. Colours are asked for by idea, so a figure can change its paper."""

from dataclasses import dataclass, replace
from functools import cache

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPalette, QPen
from PySide6.QtWidgets import QApplication, QToolBar, QToolButton, QWidget

from resources import FOLDER

MARGIN, GAP = 12, 8
LARGER = 1.3  # text that is easier to read
PROJECTED_TEXT, PROJECTED_LINES = 1.55, 1.7
LINE_WIDTH = 2.2
SQUARE_FILL, SQUARE_EDGE = 0.17, 0.6

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
BLUE, SKY, VERMILION, ORANGE = "#0072B2", "#56B4E9", "#D55E00", "#E69F00"
GREEN, PURPLE, YELLOW = "#009E73", "#CC79A7", "#F0E442"

# The name of one of a theme's colours, or the number of a group.
Ink = str | int
RUN_INKS: tuple[Ink, ...] = ("descent", 6, 5, 4)
PINNED_INKS: tuple[Ink, ...] = (6, 5, 4, 7, 2, 3)


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    text: str
    muted: str
    border: str
    grid: str
    accent: str
    data: str
    mean: str
    warning: str
    test: str
    faded: str  # points that only stand in the background
    groups: tuple[str, ...]
    fit: str = VERMILION
    mine: str = GREEN
    descent: str = PURPLE
    selection: str = ORANGE
    weight: float = 1.0  # of every line and marker

    def colour(self, ink: Ink, opacity: float = 1.0) -> QColor:
        colour = QColor(
            getattr(self, ink) if isinstance(ink, str) else self.groups[ink % len(self.groups)]
        )
        colour.setAlphaF(opacity)
        return colour

    def pen(self, ink: Ink, width: float = 1.0, opacity: float = 1.0, dashed: bool = False) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(
            self.colour(ink, opacity),
            width * self.weight,
            style,
            Qt.PenCapStyle.FlatCap,
            Qt.PenJoinStyle.BevelJoin,
        )

    def tint(self, ink: Ink, share: float) -> str:
        """An opaque mixture of the paper with a colour."""
        paper, colour = QColor(self.paper).getRgb(), self.colour(ink).getRgb()
        mixed = (round(p + (c - p) * share) for p, c in zip(paper, colour, strict=True))  # type: ignore[call-overload]
        return QColor(*mixed).name()


LIGHT = Theme(
    window="#F4F5F7",
    paper="#FFFFFF",
    text="#1C2127",
    muted="#5F6873",
    border="#D9DDE2",
    grid="#EDEFF2",
    accent=BLUE,
    data=BLUE,
    mean="#6B7480",
    warning="#A85A00",
    test="#8F8400",
    faded="#C3C9D1",
    groups=(BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, "#333333", "#B5A800"),
)
DARK = Theme(
    window="#22262C",
    paper="#191C21",
    text="#E7EAEE",
    muted="#9BA4B0",
    border="#383E47",
    grid="#262A31",
    accent=SKY,
    data=SKY,
    mean="#9BA4B0",
    warning=ORANGE,
    test=YELLOW,
    faded="#4A525D",
    groups=(SKY, VERMILION, GREEN, PURPLE, ORANGE, BLUE, "#DDDDDD", YELLOW),
)

_current, _text_scale = LIGHT, 1.0


def current() -> Theme:
    return _current


def apply(app: QApplication, choice: str = "system", weight: float = 1.0) -> None:
    """`choice` is "light", "dark" or "system"."""
    global _current
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = choice == "dark" or (choice == "system" and system_is_dark)
    _current = replace(DARK if is_dark else LIGHT, weight=weight)
    app.setPalette(_palette(_current))
    sheet = (FOLDER / "style.qss").read_text(encoding="utf-8")
    values = {
        **vars(_current),
        "chosen": _current.tint("accent", 0.16),
        "taught": _current.tint("accent", 0.08),
        "hovered": _current.tint("muted", 0.16),
        "cautioned": _current.tint("selection", 0.14),
        "folder": FOLDER.as_posix(),
    }
    for name, value in values.items():
        sheet = sheet.replace(f"${name}", str(value))
    if sheet != app.styleSheet():
        app.setStyleSheet(sheet)


def text_scale() -> float:
    return _text_scale


def scale_text(window: QWidget, scale: float) -> None:
    """To so many times its usual size. Whatever was sized to fit the text goes with it."""
    global _text_scale
    factor, _text_scale = scale / _text_scale, scale
    if factor == 1:
        return
    widgets = window.findChildren(QWidget)
    fonts = [(w, w.font()) for w in widgets if w.testAttribute(Qt.WidgetAttribute.WA_SetFont)]
    QApplication.setFont(font(factor))
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setStyleSheet(app.styleSheet())  # a styled widget takes the new font only when restyled
    for widget, own in fonts:
        own.setPointSizeF(own.pointSizeF() * factor)
        widget.setFont(own)
    for button in window.findChildren(QToolButton):
        if not isinstance(button.parent(), QToolBar):
            button.setIconSize(button.iconSize() * factor)
    for widget in widgets:
        if widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(round(widget.minimumWidth() * factor))
        if widget.minimumHeight() == widget.maximumHeight():
            widget.setFixedHeight(round(widget.minimumHeight() * factor))


def icon(name: str, ink: Ink = "text") -> QIcon:
    return _icon(name, ink, _current)


@cache
def _icon(name: str, ink: Ink, theme: Theme) -> QIcon:
    made: QIcon = qtawesome.icon(
        f"ph.{name}", color=theme.colour(ink), color_disabled=theme.colour("muted", 0.45)
    )
    return made


def font(scale: float = 1.0, bold: bool = False) -> QFont:
    scaled = QApplication.font()
    scaled.setPointSizeF(scaled.pointSizeF() * scale)
    scaled.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return scaled


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for roles, colour in {
        (role.Base, role.ToolTipBase, role.Button): theme.paper,
        (
            role.Text,
            role.WindowText,
            role.ButtonText,
            role.ToolTipText,
            role.HighlightedText,
        ): theme.text,
        (role.PlaceholderText,): theme.muted,
        (role.Highlight,): theme.tint("accent", 0.25),
        (role.Link, role.Accent): theme.accent,
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.colour("muted", 0.6))
    return palette
