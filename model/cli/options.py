"""The command line's options."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from model.core import limits
from model.descent.optimisers import OPTIMISERS
from model.methods import METHODS
from model.methods.curve.library import LIBRARY
from model.views.descent import SCALINGS

COMMANDS = ("fit", "predict", "classify", "cluster", "factors")
SEPARATOR_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    " ": "spaces",
}
KINDS = ("number", "date", "time", "text")


class ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{message[:1].upper()}{message[1:]}. See “{self.prog} --help”.\n")


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = ArgumentParser(
        prog="leastwise",
        usage="leastwise [FILE]\n       leastwise COMMAND ...",
        description="Fit models to data, and see why they fit. With no command, the window opens.",
    )
    if arguments[:1] and arguments[0] in (*COMMANDS, "-h", "--help"):
        commands = parser.add_subparsers(dest="command", prog="leastwise", metavar="COMMAND")
        _fit(commands.add_parser("fit", help="fit a model to a table"))
        _predict(commands.add_parser("predict", help="apply a saved model to a table"))
        _classify(
            commands.add_parser(
                "classify", help="compare five classifiers, on measurements or on text"
            )
        )
        _structure(
            commands.add_parser("cluster", help="find clusters of rows, by k-means"), ["k-means"]
        )
        _structure(
            commands.add_parser("factors", help="find factors behind columns"), ["factors", "pca"]
        )
    else:
        parser.add_argument("file", nargs="?", type=Path)
        parser.set_defaults(command=None)
    return parser.parse_args(arguments)


def _fit(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    _model(parser)
    _curves(parser)
    _descent(parser)
    exports = _exports(parser)
    exports.add_argument("--gif", type=Path, metavar="D.gif", help="the descent, as an animation")
    exports.add_argument("--trace", type=Path, metavar="D.csv", help="every step of the descent")


def _model(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("the model", "A COLUMN is its header, or @N counted from 1.")
    model.add_argument(
        "-y",
        metavar="COLUMN",
        help="the response, such as y or log(y) (default: the last numeric column)",
    )
    model.add_argument("-x", metavar="COLUMN", action="append", default=[], help="a predictor")
    model.add_argument("--formula", metavar="F", help='in place of -x and -y: "y ~ log(a) + b*c"')
    model.add_argument(
        "--method",
        choices=[key for key, m in METHODS.items() if m.analysis in ("regression", "logistic")],
        help="default: ols",
    )
    model.add_argument(
        "--degree",
        type=_between(1, limits.POWER, int),
        metavar="N",
        help="powers of each numeric predictor",
    )
    model.add_argument("--no-intercept", action="store_true", help="fit through the origin")
    weighting = model.add_mutually_exclusive_group()
    weighting.add_argument(
        "--weights", metavar="COLUMN", help="inverse variances; may be an expression, such as 1/x^2"
    )
    weighting.add_argument("--sd", metavar="COLUMN", help="each row's standard deviation")
    model.add_argument("--errors", choices=["classical", "hc3"], help="the kind of standard errors")
    model.add_argument(
        "--penalty",
        type=_between(0, 1e300, float),
        metavar="P",
        help="default: chosen by cross-validation",
    )
    model.add_argument(
        "--mix",
        type=_between(0, 1, float),
        metavar="M",
        help="the lasso's share of an elastic net (default: 0.5)",
    )
    model.add_argument(
        "--test",
        type=_between(0, 0.95, float),
        metavar="FRACTION",
        help="hold out this share of the rows",
    )
    model.add_argument("--folds", type=_between(2, 10**6, int), metavar="K", help="cross-validate")
    model.add_argument(
        "--by", metavar="COLUMN", help="a line or a curve for each level of this category"
    )


def _curves(parser: argparse.ArgumentParser) -> None:
    curves = parser.add_argument_group("curves", f"The library has: {', '.join(LIBRARY)}.")
    curves.add_argument(
        "--curve", metavar="EQUATION", help='"a*exp(-x/tau)", or a name from the library'
    )
    for option, text in (("start", "a starting value"), ("fix", "hold a parameter at a value")):
        curves.add_argument(
            f"--{option}",
            type=_assignment,
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help=text,
        )
    curves.add_argument(
        "--bound",
        type=_bounds,
        action="append",
        default=[],
        metavar="NAME=LOW:HIGH",
        help="either may be left empty",
    )


def _descent(parser: argparse.ArgumentParser) -> None:
    descent = parser.add_argument_group("gradient descent")
    descent.add_argument("--descent", choices=OPTIMISERS, help="also run gradient descent")
    descent.add_argument("--rate", type=_positive, metavar="R", help="the learning rate")
    descent.add_argument("--steps", type=_count, metavar="N", help="the most steps to take")
    descent.add_argument("--no-scale", action="store_true", help="step in the table's own units")
    descent.add_argument(
        "--scaling",
        choices=SCALINGS,
        help="default: standardise, or decorrelate where columns overlap",
    )
    descent.add_argument("--loss", choices=["squared", "absolute"], help="default: squared")
    descent.add_argument(
        "--decay",
        type=_between(0, 1e300, float),
        metavar="D",
        help="the rate at step t is rate / (1 + D t)",
    )
    descent.add_argument(
        "--momentum",
        type=_between(0, 0.9999, float),
        metavar="B",
        help="for momentum and Adam (default: 0.9)",
    )
    descent.add_argument("--batch", type=_count, metavar="N", help="the rows in a mini-batch")


def _classify(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    parser.add_argument("-y", metavar="LABEL", required=True, help="the column of classes")
    features = parser.add_mutually_exclusive_group(required=True)
    features.add_argument(
        "-x", metavar="COLUMN", action="append", default=[], help="a measurement or a category"
    )
    features.add_argument("--text", metavar="COLUMN", help="a column of texts")
    parser.add_argument("--folds", type=_between(2, 1000, int), default=5, metavar="K")
    methods = [
        key.removesuffix("-classifier")
        for key, m in METHODS.items()
        if m.analysis == "classification"
    ]
    parser.add_argument(
        "--method", choices=methods, help="the one to keep (default: the best by macro F1)"
    )
    parser.add_argument("--strength", type=_positive, metavar="S", help="its C, alpha or smoothing")
    parser.add_argument(
        "--regulariser", choices=["l2", "l1", "elasticnet"], default="l2", help="SGD's penalty"
    )
    parser.add_argument(
        "--mix",
        type=_between(0, 1, float),
        default=0.5,
        metavar="M",
        help="l1's share of elasticnet",
    )
    parser.add_argument(
        "--tokens",
        choices=["words", "characters"],
        help="default: characters for scripts without spaces",
    )
    parser.add_argument("--counts", action="store_true", help="plain counts, and not tf-idf")
    _exports(parser)


def _structure(parser: argparse.ArgumentParser, methods: list[str]) -> None:
    _table(parser)
    parser.add_argument(
        "-x", metavar="COLUMN", action="append", default=[], help="default: every measurement"
    )
    parser.add_argument(
        "-k", type=_between(1, 1000, int), required=True, metavar="N", help="how many to find"
    )
    parser.add_argument("--method", choices=methods, default=methods[0])
    if "factors" in methods:
        parser.add_argument(
            "--no-rotation", action="store_true", help="leave out the varimax rotation"
        )
    _exports(parser)


def _exports(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    exports = parser.add_argument_group("exports")
    exports.add_argument("--save", type=Path, metavar="M.json", help="the model")
    exports.add_argument("--plot", type=Path, metavar="P.png|svg|pdf", help="the plot")
    exports.add_argument("--report", type=Path, metavar="R.html|pdf|xlsx", help="a report")
    exports.add_argument(
        "--with-notes",
        action="store_true",
        help="let the report quote the file's titles, notes and unread cells",
    )
    exports.add_argument(
        "--code",
        type=Path,
        metavar="M.py|tex|txt",
        help="the model as Python, LaTeX or a spreadsheet formula",
    )
    return exports


def _predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help="a model saved by --save or the window"
    )
    _table(parser)


def _table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a table, a project, or - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--seed", type=_whole, metavar="N", help="for anything random (default: 0)")
    reading = parser.add_argument_group("reading", "Each is worked out from the file unless given.")
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, or a zip's file")
    reading.add_argument(
        "--table", type=_whole, metavar="N", help="of several in one file or sheet; 0 joins them"
    )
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
        "--missing",
        type=_missing_code,
        action="append",
        default=[],
        metavar="[COLUMN=]CODE",
        help="a number that means no value",
    )
    reading.add_argument(
        "--clock",
        choices=["hours", "minutes", "running"],
        help="1:05 as hours or minutes, or hours counted on past midnight",
    )
    reading.add_argument(
        "--keep-totals", action="store_true", help="keep rows that look like totals"
    )
    reading.add_argument(
        "--keep-rows", action="store_true", help="keep rows of numbers that look like notes"
    )


def _between(low: float, high: float, kind: type) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text)
        except ValueError:
            pass
        what = "a whole number" if kind is int else "a number"
        if low < -1e99:
            raise argparse.ArgumentTypeError(f"“{text}” is not a number")
        span = f"of {low:g} or more" if high > 1e99 else f"from {low:g} to {high:,}"
        span = "above zero" if 0 < low < 1e-99 else span
        raise argparse.ArgumentTypeError(f"“{text}” is not {what} {span}")

    return read


_positive = _between(1e-308, 1e308, float)
_whole = _between(0, 1e100, int)
_count = _between(1, 10**7, int)


_number = _between(-1e308, 1e308, float)


def _assignment(text: str) -> tuple[str, float]:
    name, _, value = text.partition("=")
    return name.strip(), _number(value)


def _missing_code(text: str) -> tuple[str, float]:
    column, _, code = text.rpartition("=")
    return column, _number(code)


def _bounds(text: str) -> tuple[str, float | None, float | None]:
    name, _, span = text.partition("=")
    low, _, high = span.partition(":")
    return name.strip(), _number(low) if low else None, _number(high) if high else None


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
