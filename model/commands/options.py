"""The command line's options. Nothing slow is imported here, so `--help` is immediate."""

import argparse
import math
from pathlib import Path
from typing import NoReturn

COMMANDS = ("fit", "predict")
SEPARATOR_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    " ": "spaces",
}
KINDS = ("number", "date", "time", "text")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.\n")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser(
        prog="leastwise",
        usage="leastwise [FILE]\n       leastwise COMMAND ...",
        description="Fit models to data, and see why they fit. With no command, the window opens.",
    )
    if arguments[:1] and arguments[0] in (*COMMANDS, "-h", "--help"):
        commands = parser.add_subparsers(dest="command", prog="leastwise", metavar="COMMAND")
        _fit(commands.add_parser("fit", help="fit a model to a table"))
        _predict(commands.add_parser("predict", help="apply a saved model to a table"))
    else:
        parser.add_argument("file", nargs="?", type=Path)
        parser.set_defaults(command=None)
    return parser.parse_args(arguments)


def _fit(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    model = parser.add_argument_group("the model", "A COLUMN is its header, or @N counted from 1.")
    model.add_argument(
        "-y", metavar="COLUMN", help="the response (default: the last numeric column)"
    )
    model.add_argument("-x", metavar="COLUMN", action="append", default=[], help="a predictor")
    descent = parser.add_argument_group("gradient descent")
    descent.add_argument("--descent", choices=["batch"], help="also run gradient descent")
    descent.add_argument("--rate", type=_positive, metavar="R", help="the learning rate")
    descent.add_argument("--steps", type=_count, metavar="N", help="the most steps to take")
    descent.add_argument("--no-scale", action="store_true", help="step in the table's own units")
    exports = parser.add_argument_group("exports")
    exports.add_argument("--save", type=Path, metavar="M.json", help="the model")
    exports.add_argument("--plot", type=Path, metavar="P.png|svg|pdf", help="the plot")


def _predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="a model saved by --save or the window"
    )
    _table(parser)


def _table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a table or a project")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument(
        "--seed", type=_whole, default=0, metavar="N", help="for anything random (default: 0)"
    )
    reading = parser.add_argument_group("reading", "Each is worked out from the file unless given.")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8, cp1252 or shift_jis")
    reading.add_argument(
        "--separator",
        type=_separator,
        metavar="S",
        help="a character, tab, spaces, wide-spaces or none",
    )
    reading.add_argument(
        "--quotes", action=argparse.BooleanOptionalAction, help="whether quotes enclose cells"
    )
    reading.add_argument("--decimal", choices=[".", ","], metavar=".|,", help="the decimal mark")
    reading.add_argument(
        "--header-row", type=_whole, metavar="N", help="counted from 1; 0 for no header"
    )
    reading.add_argument("--date-order", choices=["dmy", "mdy", "ymd"])
    reading.add_argument(
        "--type",
        type=_column_kind,
        action="append",
        default=[],
        metavar="COLUMN=KIND",
        help=", ".join(KINDS),
    )
    reading.add_argument(
        "--keep-totals", action="store_true", help="keep rows that look like totals"
    )


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"“{text}” is not a number above zero")


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number")
    return int(text)


def _count(text: str) -> int:
    if not _whole(text):
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text)
    single = len(separator) == 1 and separator.isascii() and separator not in '"\r\n'
    if not single and separator not in ("spaces", "wide-spaces", "none"):
        raise argparse.ArgumentTypeError(f"“{text}” is not a separator")
    return separator


def _column_kind(text: str) -> tuple[str, str]:
    column, _, kind = text.rpartition("=")
    if not column or kind not in KINDS:
        raise argparse.ArgumentTypeError(f"“{text}” is not COLUMN={'|'.join(KINDS)}")
    return column, kind
