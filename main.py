"""Leastwise: arguments in, then a command or the window. Qt is imported only to draw."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.cli.run import Drawing


def main(argv: list[str] | None = None) -> int:
    # Before numpy loads, or its idle threads spin on the cores that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed before the start
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


def _run(argv: list[str]) -> int:
    from model.cli.arguments import parse
    from model.core.notices import Refusal
    from model.core.translation import _

    try:
        try:
            arguments = parse(argv)
            if arguments.command is None:
                from gui.startup import open_window

                return open_window(arguments.file)
            atexit.register(gc.freeze)  # or Python walks every object of SciPy and pandas to leave
            from model.cli.run import run

            run(arguments, drawing)
        finally:
            sys.stdout.flush()
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except OSError as error:  # files give refusals of their own, so this is the output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # else a reader such as `head` has seen enough
            text = _("The output can't be written: {cause}.")
            print(text.format(cause=error.strerror), file=sys.stderr)
            return 2
    return 0


def drawing() -> "Drawing":
    from gui.startup import start_without_display

    start_without_display()
    from gui.files import drawing as exports

    return exports


if __name__ == "__main__":
    sys.exit(main())
