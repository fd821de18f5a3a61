"""A model as one spreadsheet formula, which reads its predictors from A2, B2 and so on."""

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from model.core.expressions.dates import DATE_PARTS
from model.core.expressions.tree import Chain, Expression, Name, Number, evaluate, names_in, source
from model.core.notices import Refusal
from model.core.text.numbers import SHEET_EPOCH
from model.core.translation import _
from model.export.language import Language
from model.fitting.encoder import Variable
from model.fitting.forms import ETA, Level, Sum
from model.fitting.model import Model, ParametricModel

# Excel's limits.
MOST_CHARACTERS, MOST_IN_A_STRING, MOST_ARGUMENTS = 8192, 255, 255
TOO_LARGE = _("This model is too large for a spreadsheet formula; export it as Python.")
NAMES = {"log": "LN", "arcsin": "ASIN", "arccos": "ACOS", "arctan": "ATAN"}


def formula(model: Model, decimal_mark: str = ".") -> str:
    text = "=" + Spreadsheet(model, decimal_mark).prediction()
    if len(text) > MOST_CHARACTERS:
        raise Refusal(TOO_LARGE)
    return text


def inverse_formula(model: ParametricModel, decimal_mark: str = ".") -> str:
    """For a plain line: x, from a reading of y in A2."""
    assert model.line
    sheet, (intercept, slope) = Spreadsheet(model, decimal_mark), model.line
    reading = Name(model.spec.predictors[0])
    above = Chain(("-",), (reading, Number(intercept))) if intercept else reading
    value = sheet.write(Chain(("/",), (above, Number(slope))))
    return "=" + sheet.function("IF", "ISNUMBER(A2)", value, "NA()")


class Spreadsheet(Language):
    def __init__(self, model: Model, decimal_mark: str) -> None:
        super().__init__(model)
        self._mark, self._comma = decimal_mark, ";" if decimal_mark == "," else ","
        self._cells = {
            name: xl_rowcol_to_cell(1, place) for place, name in enumerate(model.spec.predictors)
        }

    def number(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0").upper().replace(".", self._mark)

    def column(self, name: str) -> str:
        if name == ETA.name:
            return name  # it holds the place of the sum
        cell = self._cells[name]
        known = self.model.inputs[name]
        value = f"({cell}-{SHEET_EPOCH})" if known.kind == "date" else cell
        if known.fill is None:
            return value
        fill = _string(known.fill) if isinstance(known.fill, str) else self.number(known.fill)
        return self.function("IF", f'{cell}=""', fill, value)

    def call(self, function: str, argument: str) -> str:
        if function == "exp" and ETA.name in argument:  # a sheet has no infinity to divide by
            argument = self.function("MIN", argument, "700")
        if function in DATE_PARTS:
            from_monday = ["2"] * (function == "weekday")
            return self.function(function.upper(), f"{argument}+{SHEET_EPOCH}", *from_monday)
        if function == "log2":
            return self.function("LOG", argument, "2")
        return self.function(NAMES.get(function, function.upper()), argument)

    def compared(self, left: str, sign: str, right: str) -> str:
        return self.function("IF", left + {"==": "=", "!=": "<>"}.get(sign, sign) + right, "1", "0")

    def choice(self, condition: str, yes: str, no: str) -> str:
        return self.function("IF", f"{condition}<>0", yes, no)

    def is_level(self, variable: Variable, level: str) -> str:
        value = self.write(variable.expression)
        if not self.is_text(variable):
            return f"({value}={self.number(float(level))})"
        if len(level) > MOST_IN_A_STRING:
            raise Refusal(TOO_LARGE)
        return self.function("EXACT", value, _string(level))

    def prediction(self) -> str:
        """#N/A for an empty cell or an unknown level, which a spreadsheet would take for zero."""
        model = self.model
        if not (form := model.expression()):
            raise Refusal(
                _("A spreadsheet formula can't hold this model; export it as Python.")
                if model.has_code
                else _("A spreadsheet formula can't hold this model.")
            )
        value = "+".join(
            self.function("IF", self.is_level(case.category, case.level), self._sum(total), "0")
            if case
            else self._sum(total)
            for case, total in form.cases.items()
        )
        if form.link:
            value = self.write(form.link.inverse).replace(ETA.name, f"({value})")
        tests = [
            self.function("ISNUMBER", cell)
            for name, cell in self._cells.items()
            if model.inputs[name].kind != "text" and model.inputs[name].fill is None
        ]
        for each in form.categories:
            tests.append(self.function("OR", *(self.is_level(each, v) for v in each.levels or ())))
        if relations := self.relations(form):
            holding = self.function("AND", *(f"{left}<={most}" for left, most in relations))
            value = self.function("IF", holding, value, "NA()")
        if not tests:
            return value
        usable = tests[0] if len(tests) == 1 else self.function("AND", *tests)
        return self.function("IF", usable, value, "NA()")

    def _sum(self, total: Sum) -> str:
        (lone, *factors), *more = total
        if not (factors or more or isinstance(lone, Level)):
            return self._curve(lone)
        first, *others = self.addends(total)
        return first + "".join(t if t.startswith("-") else "+" + t for t in others)

    def _curve(self, curve: Expression) -> str:
        """A dose of zero divides by zero on its way to a finite answer, where a sheet stops."""
        text, names = self.write(curve), names_in(curve)
        if len(names) == 1 and "/" in source(curve) and self.model.inputs[names[0]].low <= 0:
            at_zero = float(evaluate(curve, {names[0]: np.zeros(1)}, 1)[0])
            if np.isfinite(at_zero):
                return self.function("IF", f"{self.column(names[0])}=0", self.number(at_zero), text)
        return text

    def function(self, name: str, *arguments: str) -> str:
        if len(arguments) > MOST_ARGUMENTS:
            raise Refusal(TOO_LARGE)
        return f"{name}({self._comma.join(arguments)})"


def _string(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
