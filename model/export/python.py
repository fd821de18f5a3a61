"""A model as a Python module that needs only the standard library.

The user's words enter it only through `repr`, never as a name that runs or inside a comment.
"""

import builtins
import keyword
import re
import textwrap
from pprint import pformat
from typing import Any

from model.core.expressions.dates import DATE_PARTS
from model.core.notices import Refusal
from model.core.translation import _
from model.export.language import Language
from model.export.templates import render
from model.fitting.encoder import Variable
from model.fitting.forms import ETA, ClosedForm
from model.fitting.model import Model

NAMES = {"abs": "fabs", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
LOCALS = ("math", "re", "datetime", "unicodedata", "collections", "features", "total")
# These reach infinity, as they do inside Leastwise, where Python's own would raise.
LENIENT = {"/": "_divide", "^": "_power", "exp": "_exp", "log": "_log"}


def module(model: Model) -> str:
    return Python(model).module()


class Python(Language):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._names: dict[str, str] = {}
        self._constants: dict[str, Any] = {"PREDICTORS": tuple(model.spec.predictors)}
        for column in model.spec.predictors:
            name = re.sub("[^a-z0-9]+", "_", column.lower()).strip("_")
            name = name if name.isidentifier() else "x" + name
            while (
                name in (*self._names.values(), *LOCALS)
                or keyword.iskeyword(name)
                or hasattr(builtins, name)
            ):
                name += "_"
            self._names[column] = name

    def number(self, value: float) -> str:
        return repr(value)

    def column(self, name: str) -> str:
        return "total" if name == ETA.name else self._names[name]

    def call(self, function: str, argument: str) -> str:
        if function in DATE_PARTS:
            return f"_moment({argument}).{'isoweekday()' if function == 'weekday' else function}"
        return f"{LENIENT.get(function) or 'math.' + NAMES.get(function, function)}({argument})"

    def compared(self, left: str, sign: str, right: str) -> str:
        return f"float({left} {sign} {right})"

    def choice(self, condition: str, yes: str, no: str) -> str:
        return f"({yes} if {condition} else {no})"

    def is_level(self, variable: Variable, level: str) -> str:
        return f"({self._level(variable)} == {level!r})"

    def joined(self, left: str, operator: str, right: str) -> str:
        if operator in LENIENT:
            return f"{LENIENT[operator]}({left}, {right})"
        return f"{left} {operator} {right}"

    def module(self) -> str:
        kinds = {self._names[name]: self.model.inputs[name].kind for name in self._names}
        reading = [f"{n} = _days({n})" for n, kind in kinds.items() if kind in ("date", "time")]
        fills = ((self._names[name], self.model.inputs[name].fill) for name in self._names)
        reading[:0] = [
            f"{name} = {fill!r} if {name} in (None, '') or {name} != {name} else {name}"
            for name, fill in fills
            if fill is not None
        ]
        returns, body = self._body()
        return render(
            "model.py.jinja",
            constants={name: pformat(v, compact=True) for name, v in self._constants.items()},
            arguments=", ".join(self._names.values()),
            returns=returns,
            body=textwrap.indent("\n".join([*reading, *body]), "    "),
        )

    def _level(self, variable: Variable) -> str:
        value = self.write(variable.expression)
        return f"str({value})" if self.is_text(variable) else f"format({value}, '.15g')"

    def _checks(self, categories: tuple[Variable, ...]) -> list[str]:
        return [f"_check({self._level(each)}, {each.levels!r})" for each in categories]

    def _body(self) -> tuple[str, list[str]]:
        if form := self.model.expression():
            return self._arithmetic(form)
        if not (program := self.model.program()):
            text = _("The method {method} can't be written as code; save the model instead.")
            raise Refusal(text.format(method=self.model.spec.method.name))
        self._constants |= program.constants
        scaled = [f"({self.addend(v)} - {mean!r}) / {sd!r}" for v, mean, sd in program.features]
        text = self._names[self.model.spec.predictors[0]]
        features = f"_terms({text})" if program.reads_text else _listed(scaled)
        body = [*self._checks(program.categories), f"features = {features}", *program.lines]
        return program.returns, body

    def _arithmetic(self, form: ClosedForm) -> tuple[str, list[str]]:
        refusal = 'raise ValueError("the model had no data for this combination")'
        body = self._checks(form.categories)
        body += [f"if {left} > {most}:\n    {refusal}" for left, most in self.relations(form)]
        for case, total in form.cases.items():
            addends = self.addends(total)
            line = "total = " + (f"math.fsum({_listed(addends)})" if addends[1:] else addends[0])
            test = case and self.is_level(case.category, case.level)
            body.append(f"if {test}:\n{textwrap.indent(line, '    ')}" if test else line)
        body.append(f"return {self.write(form.link.inverse if form.link else ETA)}")
        response = self.model.spec.response_label
        if form.event is None:
            self._constants["RESPONSE"] = response
            return "The predicted RESPONSE", body
        self._constants["EVENT"] = f"{response} = {form.event}"
        return "The chance of EVENT", body


def _listed(items: list[str]) -> str:
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
