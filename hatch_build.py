"""The wheel holds the one name `leastwise`, so that a user's own `model.py` can't shadow ours.

The checkout keeps its plain folders; their imports are prefixed on the way into the wheel.
"""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PARTS = ("main.py", "gui", "model", "resources")
OWN_IMPORT = re.compile(rb"^(\s*from )(?=(?:main|gui|model|resources)[. ][\w. ]*import )", re.M)


class Prefixing(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root, self._copies = Path(self.root), tempfile.TemporaryDirectory()
        files = (f for part in PARTS for f in (root / part, *(root / part).rglob("*")))
        names = {f: f.relative_to(root) for f in files if f.is_file() and f.suffix != ".pyc"}
        for file, name in (names | {root / "leastwise.py": Path("__init__.py")}).items():
            copy, content = Path(self._copies.name, name), file.read_bytes()
            copy.parent.mkdir(parents=True, exist_ok=True)
            is_source = file.suffix == ".py"
            copy.write_bytes(OWN_IMPORT.sub(rb"\1leastwise.", content) if is_source else content)
        build_data["force_include"][self._copies.name] = "leastwise"
