"""Asks where to read or write, starting from the folder that was last used."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from gui.dialogs.messages import confirm
from model.core.text.names import unused_name
from model.core.translation import _

KINDS = {
    "csv": _("CSV table"),
    "xlsx": _("Excel workbook"),
    "leastwise": _("Leastwise project"),
    "json": _("Leastwise model"),
    "gif": _("GIF animation"),
    "png": _("PNG image"),
    "svg": _("SVG drawing"),
    "pdf": _("PDF document"),
    "html": _("Web page"),
    "py": _("Python module"),
    "tex": _("LaTeX equation"),
    "txt": _("Spreadsheet formula"),
}
DATA, ALL_FILES = _("Data"), _("All files")
TABLES = (
    "*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.parquet *.json *.jsonl *.ndjson *.sav"
    " *.zsav *.dta *.zip *.gz"
)


def _folder() -> Path:
    return Path(str(QSettings().value("folder", Path.cwd())))


def is_nameable(path: Path) -> bool:
    """Qt's settings and dialogs can't hold a path whose bytes are not text."""
    return not re.search("[\ud800-\udfff]", str(path.resolve()))


def remember(path: Path) -> Path:
    QSettings().setValue("folder", str(path.resolve().parent))
    return path


def ask_to_open(parent: QWidget, title: str, patterns: str = TABLES) -> Path | None:
    kinds = f"{DATA} ({patterns});;{ALL_FILES} (*)"
    name, _kind = QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    return remember(Path(name)) if name else None


def ask_to_write(parent: QWidget, title: str, stem: str, *suffixes: str) -> Path | None:
    filters = {f"{KINDS[suffix]} (*.{suffix})": suffix for suffix in suffixes}
    start = _folder() / f"{stem}.{suffixes[0]}"
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(start), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower().lstrip(".") not in suffixes:
        # The dialog asked about the name as typed, not about this one.
        path = path.with_name(f"{path.name}.{filters.get(chosen, suffixes[0])}")
        if path.exists() and not confirm(
            parent, _("{name} already exists. Replace it?").format(name=path.name)
        ):
            return None
    return remember(path)


def ask_for_new_folder(parent: QWidget, name: str) -> Path | None:
    """A name that is still free, inside the folder that is chosen."""
    chosen = QFileDialog.getExistingDirectory(parent, _("Export everything into"), str(_folder()))
    if not chosen:
        return None
    return remember(Path(chosen, unused_name(name, (path.name for path in Path(chosen).glob("*")))))
