"""The command line's options."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from model.core import limits
from model.core.notices import Refusal
from model.core.translation import _
from model.descent.optimisers import OPTIMISERS
from model.fitting.method import Method
from model.fitting.options import ABOVE_ZERO, ANY_NUMBER, Option, declared
from model.fitting.spec import Spec
from model.methods.registry import METHODS
from model.results.resampling import MOST_DRAWS
from model.views.descent import SCALINGS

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
        text = _("{message}. See “{program} --help”.")
        raise Refusal(text.format(message=message[:1].upper() + message[1:], program=self.prog))


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = ArgumentParser(
        prog="leastwise",
        usage="leastwise [FILE]\n       leastwise COMMAND ...",
        description=_(
            "Fit models to data, and see why they fit. With no command, the window opens."
        ),
    )
    if arguments[:1] and arguments[0] in (*COMMANDS, "-h", "--help"):
        commands = parser.add_subparsers(dest="command", prog="leastwise", metavar="COMMAND")
        for name, (about, describe) in COMMANDS.items():
            command = commands.add_parser(name, help=about)
            describe(command)
            if methods := methods_of(name):
                _methods(command, methods)
    else:
        parser.add_argument("file", nargs="?", type=Path)
        parser.set_defaults(command=None)
    return parser.parse_args(arguments)


def methods_of(command: str) -> list[Method]:
    return [method for method in METHODS.values() if method.result.command == command]


def options_of(methods: list[Method]) -> dict[str, Option]:
    """By their flags. Methods that share a flag mean much the same by it."""
    specs = [Spec.of(method) for method in methods]
    # Those of validation are offered only where a method takes them; the seed always is.
    shared = {name for name in declared(Spec) if name != "seed"}
    return {
        each.flag: each
        for spec in specs
        for each, _default in spec.settings
        if each.flag and (each.name not in shared or each.applies(spec, None))
    }


def _methods(parser: argparse.ArgumentParser, methods: list[Method]) -> None:
    group = parser.add_argument_group(_("the method"))
    group.add_argument(
        "--method",
        choices=[method.name for method in methods],
        help=_("default: the best by macro F1")
        if methods[0].usual_folds
        else _("default: {method}").format(method=methods[0].name),
    )
    for flag, each in options_of(methods).items():
        how: dict[str, Any] = {"action": "store_const", "const": not each.default}
        if each.kind is not bool:
            listed = "|".join(filter(None, each.choices or ()))
            how = {"type": _reading(each.read), "metavar": listed or each.name[0].upper()}
        group.add_argument(flag, dest=each.name, help=each.help, required=each.required, **how)
    for own in (flag for method in methods for flag in method.flags):
        group.add_argument(
            f"--{own.name}",
            type=_reading(own.read),
            action="append" if own.repeated else "store",
            metavar=own.metavar,
            help=own.help,
        )


def _fit(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    _model(parser)
    parser.add_argument(
        "--resample",
        type=_between(100, MOST_DRAWS, int),
        metavar="N",
        help=_("also give percentile intervals, from so many resamples of the rows"),
    )
    parser.add_argument(
        "--means",
        metavar="COLUMN",
        help=_("also give a category's adjusted means and their differences"),
    )
    _descent(parser)
    exports = _exports(parser)
    exports.add_argument(
        "--gif", type=Path, metavar="D.gif", help=_("the descent, as an animation")
    )
    exports.add_argument("--trace", type=Path, metavar="D.csv", help=_("every step of the descent"))


def _model(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group(
        _("the model"), _("A COLUMN is its header, or @N counted from 1.")
    )
    model.add_argument(
        "-y",
        metavar="COLUMN",
        help=_("the response, such as y or log(y) (default: the last numeric column)"),
    )
    model.add_argument("-x", metavar="COLUMN", action="append", default=[], help=_("a predictor"))
    model.add_argument(
        "--formula", metavar="F", help=_('in place of -x and -y: "y ~ log(a) + b*c"')
    )
    model.add_argument(
        "--degree",
        type=_between(1, limits.POWER, int),
        metavar="N",
        help=_("powers of each numeric predictor"),
    )
    model.add_argument("--no-intercept", action="store_true", help=_("fit through the origin"))
    weighting = model.add_mutually_exclusive_group()
    weighting.add_argument(
        "--weights",
        metavar="COLUMN",
        help=_("inverse variances; may be an expression, such as 1/x^2"),
    )
    weighting.add_argument("--sd", metavar="COLUMN", help=_("each row's standard deviation"))
    model.add_argument("--exposure", metavar="COLUMN", help=_("what a count is in proportion to"))
    model.add_argument("--trials", metavar="COLUMN", help=_("what the response is a count out of"))
    model.add_argument("--cluster", metavar="COLUMN", help=_("cluster the errors by this column"))
    model.add_argument(
        "--reference",
        type=_column_level,
        action="append",
        default=[],
        metavar="COLUMN=LEVEL",
        help=_("the level that the others are compared with; repeat it to order the levels"),
    )
    model.add_argument(
        "--by", metavar="COLUMN", help=_("a line or a curve for each level of this category")
    )


def _descent(parser: argparse.ArgumentParser) -> None:
    descent = parser.add_argument_group(_("gradient descent"))
    descent.add_argument("--descent", choices=OPTIMISERS, help=_("also run gradient descent"))
    descent.add_argument("--rate", type=_positive, metavar="R", help=_("the learning rate"))
    descent.add_argument("--steps", type=_count, metavar="N", help=_("the most steps to take"))
    descent.add_argument("--no-scale", action="store_true", help=_("step in the table's own units"))
    descent.add_argument(
        "--scaling",
        choices=SCALINGS,
        help=_("default: standardise, or decorrelate where columns overlap"),
    )
    descent.add_argument("--loss", choices=["squared", "absolute"], help=_("default: squared"))
    descent.add_argument(
        "--decay",
        type=_between(0, math.inf, float),
        metavar="D",
        help=_("the rate at step t is rate / (1 + D t)"),
    )
    descent.add_argument(
        "--momentum",
        type=_between(0, 0.9999, float),
        metavar="B",
        help=_("for momentum and Adam (default: 0.9)"),
    )
    descent.add_argument("--batch", type=_count, metavar="N", help=_("the rows in a mini-batch"))


def _classify(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    parser.add_argument("-y", metavar="LABEL", required=True, help=_("the column of classes"))
    features = parser.add_mutually_exclusive_group(required=True)
    features.add_argument(
        "-x", metavar="COLUMN", action="append", default=[], help=_("a measurement or a category")
    )
    features.add_argument("--text", metavar="COLUMN", help=_("a column of texts"))
    _exports(parser)


def _structure(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    parser.add_argument(
        "-x", metavar="COLUMN", action="append", default=[], help=_("default: every measurement")
    )
    _exports(parser)


def _exports(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    exports = parser.add_argument_group("exports")
    exports.add_argument("--save", type=Path, metavar="M.json", help=_("the model"))
    exports.add_argument("--plot", type=Path, metavar="P.png|svg|pdf", help=_("the plot"))
    exports.add_argument("--report", type=Path, metavar="R.html|pdf|xlsx", help=_("a report"))
    exports.add_argument(
        "--with-notes",
        action="store_true",
        help=_("let the report quote the file's titles, notes and unread cells"),
    )
    exports.add_argument(
        "--code",
        type=Path,
        metavar="M.py|tex|txt",
        help=_("the model as Python, LaTeX or a spreadsheet formula"),
    )
    return exports


def _describe(parser: argparse.ArgumentParser) -> None:
    _table(parser)
    parser.add_argument(
        "-y", metavar="COLUMN", help=_("rank the others by how well each explains it")
    )


def _predict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", type=Path, metavar="MODEL", help=_("a model saved by --save or the window")
    )
    _table(parser)
    parser.add_argument("--seed", type=_whole, help=argparse.SUPPRESS)


def _table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help=_("a table, a project, or - for standard input")
    )
    parser.add_argument("--json", action="store_true", help=_("print the result as JSON"))
    reading = parser.add_argument_group(
        "reading", _("Each is worked out from the file unless given.")
    )
    reading.add_argument("--sheet", metavar="NAME", help=_("a workbook's sheet, or a zip's file"))
    reading.add_argument(
        "--table",
        type=_whole,
        metavar="N",
        help=_("of several in one file or sheet; 0 joins them"),
    )
    reading.add_argument("--encoding", metavar="NAME", help=_("such as utf-8, cp1252 or shift_jis"))
    reading.add_argument(
        "--separator",
        type=_separator,
        metavar="S",
        help=_("a character, tab, spaces, wide-spaces or none"),
    )
    reading.add_argument(
        "--quotes", action=argparse.BooleanOptionalAction, help=_("whether quotes enclose cells")
    )
    reading.add_argument("--decimal", choices=[".", ","], metavar=".|,", help=_("the decimal mark"))
    reading.add_argument(
        "--header-row", type=_whole, metavar="N", help=_("counted from 1; 0 for no header")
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
        help=_("a number that means no value"),
    )
    reading.add_argument(
        "--clock",
        choices=["hours", "minutes", "running"],
        help=_("1:05 as hours or minutes, or hours counted on past midnight"),
    )
    reading.add_argument(
        "--keep-totals", action="store_true", help=_("keep rows that look like totals")
    )
    reading.add_argument(
        "--keep-rows", action="store_true", help=_("keep rows of numbers that look like notes")
    )


def _reading(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """So that argparse names the option beside the refusal."""

    def reading(text: str) -> Any:
        try:
            return read(text)
        except Refusal as refusal:
            raise argparse.ArgumentTypeError(str(refusal)) from refusal

    return reading


def _between(low: float, high: float, kind: type) -> Callable[[str], float]:
    return _reading(Option("", between=(low, high), kind=kind).read)


_positive = _between(*ABOVE_ZERO, float)
_whole = _between(0, math.inf, int)
_count = _between(1, 10**7, int)
_number = _reading(ANY_NUMBER.read)


def _missing_code(text: str) -> tuple[str, float]:
    column, _equals, code = text.rpartition("=")
    return column, _number(code)


def _column_level(text: str) -> str:
    if "=" not in text:
        raise argparse.ArgumentTypeError(_("“{text}” is not COLUMN=LEVEL").format(text=text))
    return text


def _separator(text: str) -> str:
    separator = SEPARATOR_NAMES.get(text, text)
    single = len(separator) == 1 and separator.isascii() and separator not in '"\r\n'
    if not single and separator not in ("spaces", "wide-spaces", "none"):
        raise argparse.ArgumentTypeError(_("“{text}” is not a separator").format(text=text))
    return separator


def _column_kind(text: str) -> tuple[str, str]:
    column, _equals, kind = text.rpartition("=")
    if not column or kind not in KINDS:
        raise argparse.ArgumentTypeError(
            _("“{text}” is not COLUMN={choices}").format(text=text, choices="|".join(KINDS))
        )
    return column, kind


COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "fit": (_("fit a model to a table"), _fit),
    "describe": (_("list a table's columns, and how well each explains one"), _describe),
    "predict": (_("apply a saved model to a table"), _predict),
    "classify": (_("compare five classifiers, on measurements or on text"), _classify),
    "cluster": (_("find clusters of rows, by k-means"), _structure),
    "factors": (_("find factors behind columns"), _structure),
}
