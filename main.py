"""Leastwise: arguments in, then a command or the window. Qt is imported only to draw."""

import atexit
import gc
import io
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.cli.run import Drawing


def main(argv: list[str] | None = None) -> int:
    # Before numpy loads, or its idle threads spin on the cores that other work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    from model.cli import options
    from model.notices import Refusal

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = options.parse(sys.argv[1:] if argv is None else argv)
    try:
        if arguments.command is None:
            from gui.startup import open_window

            return open_window(arguments.file)
        atexit.register(gc.freeze)  # or Python walks every object of SciPy and pandas to leave
        from model.cli.run import COMMANDS

        COMMANDS[arguments.command](arguments, _drawing)
        sys.stdout.flush()
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except BrokenPipeError:
        # Whoever was reading, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _drawing() -> "Drawing":
    from gui.startup import start_without_display

    start_without_display()
    from gui.files import drawing

    return drawing


if __name__ == "__main__":
    sys.exit(main())
