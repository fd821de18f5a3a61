"""Leastwise from Python: `read`, `fit`, `load` and `show`.

Each imports what it needs when it is called, so Qt loads only to draw, and the command starts fast.
"""

import os
from typing import TYPE_CHECKING, Any

from main import drawing
from main import main as run_command
from model.core.notices import Refusal

if TYPE_CHECKING:
    import pandas as pd

    from model.api.fitted import Fitted

__all__ = ["Refusal", "fit", "load", "read", "run_command", "show"]


def read(path: str | os.PathLike[str], **options: Any) -> "pd.DataFrame":
    """A table as the window would read it. The keywords are the command line's reading options."""
    from model.api import fitted

    return fitted.read(path, options)


def fit(data: Any, formula: str | None = None, **options: Any) -> "Fitted":
    """`data` is a DataFrame or a path. The keywords are the command line's options."""
    from model.api import fitted

    return fitted.fit(data, formula, options, drawing)


def load(path: str | os.PathLike[str]) -> "Fitted":
    """A saved model, or a project's active one."""
    from model.api import fitted

    return fitted.load(path)


def show(data: Any) -> None:
    """Open the window on a DataFrame or a path, and wait until it is closed."""
    from pathlib import Path

    from gui.startup import open_window
    from model.api.fitted import document_from

    open_window(Path(data) if isinstance(data, str | os.PathLike) else document_from(data))
