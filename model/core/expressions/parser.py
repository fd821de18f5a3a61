"""From typed text to an expression tree."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from model.core import limits
from model.core.expressions.tree import (
    ARGUMENTS,
    COMMA,
    COMPARING,
    FUNCTIONS,
    NEGATION,
    PRECEDENCE,
    Call,
    Chain,
    Expression,
    Name,
    Number,
    called,
)
from model.core.notices import Refusal
from model.core.text.names import match_name, no_such_column
from model.core.text.phrases import shortened
from model.core.translation import _

ALIASES = {"ln": "log", "atan": "arctan", "asin": "arcsin", "acos": "arccos"}
SPELLINGS = {"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/"}
SPELLINGS |= {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
SUPERSCRIPTS = {"²": "2", "³": "3"}
NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
QUOTED = re.compile(r"`((?:[^`]|``)*)`|\"([^\"]*)\"|'([^']*)'|“([^”]*)”")
SYMBOL = re.compile(r"\*\*|[<>=!]=|<>|[-+*/^():~−×·÷<>=≠≤≥,]")
DATE = re.compile(r"(?<![0-9])[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])")

HOW_TO_CALL = {
    "if": _("if takes a condition and two values, as in if(x > 5, 1, 0)."),
    "spline": _("A spline takes a number of terms from 2 to {most}, as in spline(x, 4)."),
}
CALLED = re.compile(r"\s*\(")
STORED = re.compile(
    r"(?P<quoted>`(?:[^`]|``)*+`)|(?P<number>[0-9]+\.?[0-9]*(?:e[-+]?[0-9]+)?)"
    r"|(?P<function>\w++(?=\())|(?P<name>[^-+*/^()`\s<>=!,]+)|(?P<sign>[<>=!]=|\S)"
)


class Mistake(Refusal):
    """A fault in typed text, and the span of characters that holds it."""

    def __init__(self, message: str, start: int = 0, stop: int = 0) -> None:
        super().__init__(message)
        self.start, self.stop = start, stop


@dataclass(frozen=True)
class Token:
    kind: str  # "number", "name", "function", "end", or the symbol itself
    text: str
    start: int
    stop: int

    def mistake(self, message: str) -> Mistake:
        return Mistake(message, self.start, self.stop)


def parse_expression(text: str, columns: list[str] | None = None, free: bool = False) -> Expression:
    """Arithmetic on `columns`; and on any other names if those are `free`, or none are given."""
    parser = Parser(text, columns, free=free)
    expression = parser.expression()
    parser.expect("end")
    return expression


def parse_stored(text: str) -> Expression:
    """What `source` wrote, which may be longer than can be typed, and deeper by its brackets."""
    parser = Parser("", None)
    parser.read(_stored_tokens(text), 3 * limits.FORMULA_DEPTH)
    expression = parser.expression()
    parser.expect("end")
    return expression


class Parser:
    """Precedence climbing. A formula also allows `:`, and the wrappers `I()` and `C()`."""

    def __init__(
        self,
        text: str,
        columns: list[str] | None,
        formula: bool = False,
        free: bool = False,
        aliases: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._columns, self._aliases = None if free else columns, aliases
        self._formula, self._typed = formula, bool(text)
        tokens = list(islice(_tokens(text, columns or []), limits.FORMULA_PARTS + 1))
        if tokens[-1].kind != "end":
            limit = f"{limits.FORMULA_PARTS:,}"
            message = _("A formula may have at most {limit} names, numbers and signs.")
            raise Mistake(message.format(limit=limit))
        self.read(tokens, limits.FORMULA_DEPTH)

    def read(self, tokens: Iterable[Token], deepest: int) -> None:
        self._tokens, self._depth, self._deepest = list(tokens)[::-1], 0, deepest

    def expression(self, above: int = 0) -> Expression:
        left = self._operand()
        while (binding := self._binding()) > max(above, COMMA):
            operators, operands = [], [left]
            while self._binding() == binding:
                operators.append(self._tokens.pop().kind)
                self._refuse_text(operators[-1])
                # A power groups from the right, and its exponent may be negated.
                is_power = operators[-1] == "^"
                operands.append(self._nested(NEGATION) if is_power else self.expression(binding))
            if binding == COMPARING and len(operators) > 1:
                message = _("Compare two things at a time, as in (a < x) * (x < b).")
                raise self._tokens[-1].mistake(message)
            left = Chain(tuple(operators), tuple(operands))
        return left

    def expect(self, kind: str) -> None:
        token = self._tokens.pop()
        if token.kind == kind:
            return
        if token.kind == "end":
            missing = (
                _("A closing bracket is missing.") if kind == ")" else _("A “{sign}” is missing.")
            )
            raise token.mistake(missing.format(sign=kind))
        if token.kind == ",":
            message = _(
                "“,” can't be used here. Decimals take a point, and a polynomial is x + x^2."
            )
            raise token.mistake(message)
        if token.kind in ("name", "number", "function", "("):
            message = _("An operator such as + or * is missing before “{text}”.")
            raise token.mistake(message.format(text=token.text))
        raise token.mistake(_("“{text}” is not expected here.").format(text=token.text))

    def _binding(self) -> int:
        kind = self._tokens[-1].kind
        return PRECEDENCE.get(kind, 0) if kind != ":" or self._formula else 0

    def _nested(self, above: int = 0) -> Expression:
        self._depth += 1
        if self._depth > self._deepest:
            message = _("A formula may be nested at most {n} levels deep.")
            raise self._tokens[-1].mistake(message.format(n=limits.FORMULA_DEPTH))
        inner = self.expression(above)
        self._depth -= 1
        return inner

    def _operand(self) -> Expression:
        token = self._tokens.pop()
        match token.kind:
            case "number" if math.isfinite(float(token.text)):
                value = float(token.text)  # below zero only as a date before 1970
                return Number(value) if value >= 0 else Call("-", Number(-value))
            case "number":
                message = _("{text} is too large a number.")
                raise token.mistake(message.format(text=shortened(token.text, 20)))
            case "name":
                return Name(self._column(token))
            case "function":
                return self._call(self._function(token), token)
            case "-":
                return Call("-", self._nested(NEGATION))
            case "+":
                return self._nested(NEGATION)
            case "(":
                inner = self._nested()
                self.expect(")")
                return inner
            case "end":
                raise token.mistake(_("A column or a number is missing at the end."))
        message = _("A column or a number is missing before “{text}”.")
        raise token.mistake(message.format(text=token.text))

    def _refuse_text(self, operator: str) -> None:
        after, columns = self._tokens[-1], self._columns
        is_unknown = after.kind == "name" and columns and not match_name(after.text, columns)
        if operator in ("==", "!=") and is_unknown:
            message = _(
                "“{text}” is no column, and only numbers and dates can be compared. A column of"
                " text is a category as it stands."
            )
            raise after.mistake(message.format(text=after.text))

    def _call(self, function: str, token: Token) -> Call:
        if function not in ARGUMENTS:
            return Call(function, self._operand())
        self.expect("(")
        arguments = [self._nested()]
        while self._tokens[-1].kind == ",":
            self._tokens.pop()
            arguments.append(self._nested())
        self.expect(")")
        terms = arguments[-1].value if isinstance(arguments[-1], Number) else 0
        is_sized = function != "spline" or terms in range(2, limits.SPLINE_TERMS + 1)
        if len(arguments) != ARGUMENTS[function] or not is_sized:
            raise token.mistake(HOW_TO_CALL[function].format(most=limits.SPLINE_TERMS))
        return called(function, *arguments)

    def _column(self, token: Token) -> str:
        if self._columns is None or (self._formula and token.text == "."):
            return token.text
        name = match_name(token.text, self._columns, self._aliases)
        if name is None:
            raise token.mistake(no_such_column(token.text, self._columns))
        return name

    def _function(self, token: Token) -> str:
        if self._formula and token.text in ("I", "C"):
            return token.text
        name = ALIASES.get(token.text.lower(), token.text.lower())
        if name == "spline" and not self._formula and self._typed:
            raise token.mistake(_("A spline is a term of a formula, and has no value by itself."))
        if name not in (*FUNCTIONS, *ARGUMENTS):
            known = ", ".join(name for name in (*FUNCTIONS, "if") if name != "-")
            message = _("“{text}” is not a function; the functions are {known}.")
            raise token.mistake(message.format(text=token.text, known=known))
        return name


def _tokens(text: str, columns: list[str]) -> Iterator[Token]:
    # Headers such as "Body mass (g)" need no quotes, unless they could be read as arithmetic.
    known, phrases = set(columns), defaultdict(list)
    for name in sorted((c for c in columns if _is_phrase(c, known)), key=len, reverse=True):
        phrases[name[:1].casefold()].append(name)
    at = 0
    while at < len(text):
        start, word = at, text[at : _word_end(text, at)]
        phrase = next((p for p in phrases[text[at].casefold()] if _stands_at(text, at, p)), None)
        number = NUMBER.match(text, at)
        if text[at].isspace():
            at += 1
        elif phrase:
            yield Token("name", phrase, start, at := at + len(phrase))
        elif found := QUOTED.match(text, at):
            name = next(group for group in found.groups() if group is not None)
            yield Token("name", name.replace("``", "`"), start, at := found.end())
        elif text[at] in SUPERSCRIPTS:
            yield Token("^", text[at], start, at := at + 1)
            yield Token("number", SUPERSCRIPTS[text[start]], start, at)
        elif found := DATE.match(text, at):  # or it would be taken for a subtraction
            yield Token("number", _days(found), start, at := found.end())
        elif number:
            yield Token("number", number[0], start, at := number.end())
        elif found := SYMBOL.match(text, at):
            yield Token(SPELLINGS.get(found[0], found[0]), found[0], start, at := found.end())
        elif word == "pi" and word not in columns:
            yield Token("number", repr(math.pi), start, at := at + len(word))
        elif word:
            at += len(word)
            yield Token("function" if CALLED.match(text, at) else "name", word, start, at)
        else:
            raise Mistake(_("“{sign}” can't be used here.").format(sign=text[at]), at, at + 1)
    yield Token("end", "", len(text), len(text))


def _days(found: re.Match[str]) -> str:
    try:
        return str((date.fromisoformat(found[0]) - date(1970, 1, 1)).days)
    except ValueError:
        raise Mistake(_("{text} is not a date.").format(text=found[0]), *found.span()) from None


def _stored_tokens(text: str) -> Iterator[Token]:
    for found in STORED.finditer(text):
        kind, word = found.lastgroup or "", found[0]
        if kind == "quoted":
            kind, word = "name", word[1:-1].replace("``", "`")
        elif word == "pi":
            kind, word = "number", repr(math.pi)
        yield Token(word if kind == "sign" else kind, word, *found.span())
    yield Token("end", "", len(text), len(text))


def _is_phrase(name: str, columns: set[str]) -> bool:
    if re.search("[,<>=]", name):  # as a header, "age > 65" is that column
        return True
    parts = [part.strip() for part in SYMBOL.split(name) if part.strip()]
    if parts == [name]:
        several_words = _word_end(name, 0) < len(name) or name[:1].isdigit()
        return several_words and not NUMBER.fullmatch(name)
    return not all(p in columns or p in FUNCTIONS or NUMBER.fullmatch(p) for p in parts)


def _stands_at(text: str, at: int, phrase: str) -> bool:
    end = at + len(phrase)
    return text[at:end].casefold() == phrase.casefold() and _word_end(text, end) == end


def _word_end(text: str, at: int) -> int:
    """Words hold letters, combining marks and digits of any script, and `_`, `.` and `@`."""
    while at < len(text) and text[at] not in SUPERSCRIPTS:
        if text[at] not in "_.@" and unicodedata.category(text[at])[0] not in "LMN":
            break
        at += 1
    return at
