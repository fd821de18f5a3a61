"""A model as a LaTeX equation. It needs only amsmath."""

import re
from itertools import accumulate

from model.core.expressions.dates import DATE_PARTS
from model.core.expressions.tree import Chain
from model.core.notices import Refusal
from model.core.translation import _
from model.export.language import Language
from model.fitting.encoder import Variable
from model.fitting.model import Model

NAMED = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
# pdfLaTeX takes these only as mathematics.
SYMBOLS = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ≤≥≈∞",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
        leq geq approx infty""".split(),  # noqa: SIM905
        strict=True,
    )
)
MATHEMATICS = {
    **{sign: f"\\{name}" for sign, name in SYMBOLS.items()},
    **{sign: f"{{}}_{digit}" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: f"{{}}^{digit}" for digit, sign in zip("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True)},
    "−": "-",
}
ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"\\text{name}{{}}" for sign, name in NAMED.items()}
    | {sign: f"\\ensuremath{{{form}}}" for sign, form in MATHEMATICS.items()}
)


def latex(model: Model) -> str:
    lines = " \\\\\n  ".join(Latex(model).lines())
    dated = any(known.kind == "date" for known in model.inputs.values())
    note = "% A date counts in days since 1970-01-01.\n" * dated
    return f"{note}\\begin{{align*}}\n  {lines}\n\\end{{align*}}\n"


def _words(text: str) -> str:
    return f"\\text{{{' '.join(text.split()).translate(ESCAPES)}}}"


def _bare(text: str) -> str:
    """Without a pair of brackets that encloses it all."""
    inner = text.removeprefix("\\left(").removesuffix("\\right)")
    depths = accumulate(1 if s == "left" else -1 for s in re.findall(r"\\(left|right)", inner))
    return inner if len(inner) + 13 == len(text) and min(depths, default=0) >= 0 else text


class Latex(Language):
    def number(self, value: float) -> str:
        mantissa, _e, exponent = repr(float(value)).partition("e")
        mantissa = mantissa.removesuffix(".0")
        return f"{{{mantissa} \\times 10^{{{int(exponent)}}}}}" if exponent else mantissa

    def column(self, name: str) -> str:
        return _words(name)

    def call(self, function: str, argument: str) -> str:
        if function == "sqrt":
            return f"\\sqrt{{{argument}}}"
        if function == "abs":
            return f"\\left|{argument}\\right|"
        if function in DATE_PARTS:
            return f"\\operatorname{{{function}}}{self.bracketed(argument)}"
        name = {"log": "ln", "log10": "log_{10}", "log2": "log_{2}"}.get(function, function)
        return f"\\{name}{self.bracketed(argument)}"

    def compared(self, left: str, sign: str, right: str) -> str:
        signs = {"==": "=", "!=": "\\neq", "<=": "\\leq", ">=": "\\geq"}
        return f"\\left[{left} {signs.get(sign, sign)} {right}\\right]"

    def choice(self, condition: str, yes: str, no: str) -> str:
        return f"\\operatorname{{if}}{self.bracketed(f'{condition}, {yes}, {no}')}"

    def is_level(self, variable: Variable, level: str) -> str:
        return f"\\left[{self.write(variable.expression)} = {_words(level)}\\right]"

    def bracketed(self, text: str) -> str:
        return f"\\left({text}\\right)"

    def joined(self, left: str, operator: str, right: str) -> str:
        # A fraction's bar and a raised exponent do the work of brackets.
        left = _bare(left) if operator == "/" else left
        right = _bare(right) if operator in "/^" else right
        if operator == "^" and re.fullmatch(r"\{[\d.]+ \\times 10\^\{-?\d+\}\}", left):
            left = self.bracketed(left)
        forms = {"*": "{} \\cdot {}", "/": "\\frac{{{}}}{{{}}}", "^": "{{{}}}^{{{}}}"}
        return forms.get(operator, f"{{}} {operator} {{}}").format(left, right)

    def lines(self) -> list[str]:
        form, response = self.model.expression(), self.model.spec.response
        if not form or not response:
            raise Refusal(_("This model has no equation to typeset."))
        trials = self.model.spec.trials
        left = self.write(Chain(("/",), (response, trials)) if trials else response)
        if form.link:
            mean = f"E({left})" if form.event is None else f"P({left} = {_words(form.event)})"
            left = f"\\operatorname{{{form.link.name}}} {mean}"
        lines = []
        for case, total in form.cases.items():
            first, *others = self.addends(total)
            where = f" && {self.is_level(case.category, case.level)}" if case else ""
            lines.append(f"{left} &= {first}{where}")
            for addend in others:
                is_negative = addend.lstrip("{").startswith("-")
                signed = f"- {addend.replace('-', '', 1)}" if is_negative else f"+ {addend}"
                lines.append(f"&\\quad {signed}")
        return lines
