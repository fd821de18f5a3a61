"""Unsaved work, kept in a folder of its own against a crash."""

import shutil
import threading
import uuid
from pathlib import Path

from model.core.text.phrases import listing
from model.core.translation import _, ngettext
from model.document.document import Document
from model.files.project import Lasting, lasting_bytes, load_project, read_contents, save_project
from model.files.writing import replacing
from model.views.display import Display

WORK = "work.leastwise"


class Autosave:
    """Large parts are written once, and only the small file that refers to them again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._stored: dict[int, tuple[Lasting, str]] = {}  # holding a part keeps its id its own
        self._lock = threading.Lock()

    def keep(self, document: Document, display: Display) -> None:
        used = set()

        def beside(part: Lasting) -> str:
            used.add(id(part))
            if id(part) not in self._stored:
                name = f"{uuid.uuid4().hex}.parquet"
                with replacing(self.folder / name) as temporary:
                    temporary.write_bytes(lasting_bytes(part))
                self._stored[id(part)] = part, name
            return self._stored[id(part)][1]

        with self._lock:
            save_project(self.folder / WORK, document, display, beside)
            for key in set(self._stored) - used:
                (self.folder / self._stored.pop(key)[1]).unlink(missing_ok=True)

    def recover(self) -> tuple[Document, Display]:
        return load_project(
            self.folder / WORK, lambda name: (self.folder / Path(name).name).read_bytes()
        )

    def description(self) -> str:
        """Enough to tell one piece of work from another."""
        contents = read_contents(self.folder / WORK)
        receipt, spec = (
            contents.receipt,
            contents.models[min(contents.active, len(contents.models) - 1)],
        )
        response, predictors = spec.response_label, listing(spec.predictors, 2)
        both = _("{response} from {predictors}").format(response=response, predictors=predictors)
        model, n = both if response and predictors else response or predictors, contents.rows
        text = (
            ngettext("{name} ({n} row, {model})", "{name} ({n} rows, {model})", n)
            if receipt
            else ngettext("{n} point ({model})", "{n} points ({model})", n)
        )
        return text.format(name=receipt and receipt.name, n=f"{n:,}", model=model)

    def empty(self) -> None:
        """Nothing is unsaved. The large parts stay, as the next edit will need them."""
        with self._lock:
            (self.folder / WORK).unlink(missing_ok=True)

    def remove(self) -> None:
        with self._lock:
            shutil.rmtree(self.folder, ignore_errors=True)
