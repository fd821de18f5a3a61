"""Files that ship with the application."""

from pathlib import Path

FOLDER = Path(__file__).parent
DOCS = FOLDER.parent / "docs"
