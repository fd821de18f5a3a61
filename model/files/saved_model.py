"""A fitted model as JSON."""

from pathlib import Path

from model import limits
from model.files import plain
from model.files.reading.errors import reading
from model.files.writing import write_text
from model.linear import LinearModel

FORMAT, VERSION = "leastwise-model", 1


def save_model(path: Path, model: LinearModel, equation: str, notes: list[str]) -> None:
    """The equation and the notes are for people; only `model` is read back."""
    content = {"equation": equation, "notes": notes, "kind": "linear", "model": model}
    write_text(path, plain.dumps(FORMAT, VERSION, content))


def load_model(path: Path) -> LinearModel:
    with reading(path):
        limits.check_bytes(path.stat().st_size, "it")
        content = plain.loads(path.read_bytes(), FORMAT, VERSION)
        model = plain.from_plain(LinearModel, content.get("model"), "model")
        if not model.is_whole():
            raise plain.Damaged("its parts do not agree")
        return model
