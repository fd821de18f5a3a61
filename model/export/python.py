"""A model as a Python module that needs only the standard library.

The user's words enter it only through `repr`, never as a name that runs or inside a comment.
"""

import builtins
import keyword
import re
import textwrap
from pprint import pformat
from typing import Any

from model.export.language import Language, categories_of
from model.export.templates import render
from model.fitting.encoder import Variable
from model.fitting.linear import LinearModel
from model.fitting.model import Model
from model.fitting.standard import Standard
from model.methods.classifiers.features import WORD, Vocabulary
from model.methods.classifiers.model import Classifier
from model.methods.curve.model import CurveModel
from model.methods.factors.fit import Factors
from model.methods.generalised.fit import LogisticModel
from model.methods.k_means.fit import Clusters

NAMES = {"abs": "fabs", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
LOCALS = ("math", "re", "datetime", "unicodedata", "collections", "features", "total", "gaps")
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
        return self._names[name]

    def call(self, function: str, argument: str) -> str:
        return f"{LENIENT.get(function) or 'math.' + NAMES.get(function, function)}({argument})"

    def is_level(self, variable: Variable, level: str) -> str:
        return f"({self._level(variable)} == {level!r})"

    def joined(self, left: str, operator: str, right: str) -> str:
        if operator in LENIENT:
            return f"{LENIENT[operator]}({left}, {right})"
        return f"{left} {operator} {right}"

    def module(self) -> str:
        kinds = {self._names[name]: self.model.inputs[name].kind for name in self._names}
        reading = [f"{n} = _days({n})" for n, kind in kinds.items() if kind in ("date", "time")]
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

    def _checks(self, categories: list[Variable]) -> list[str]:
        return [f"_check({self._level(each)}, {each.levels!r})" for each in categories]

    def _body(self) -> tuple[str, list[str]]:
        model = self.model
        if isinstance(model, LinearModel):
            total = f"total = math.fsum({_listed(self.terms(model))})"
            refusal = 'raise ValueError("the model had no data for this combination")'
            unseen = [f"if {left} > {most}:\n    {refusal}" for left, most in self.relations(model)]
            body = [*self._checks(categories_of(model.encoder)), *unseen, total]
            if isinstance(model, LogisticModel):
                self._constants["EVENT"] = model.event
                return "The chance of EVENT", [*body, "return 1 / (1 + _exp(-total))"]
            self._constants["RESPONSE"] = model.spec.response_label
            return "The predicted RESPONSE", [*body, "return total"]
        if isinstance(model, CurveModel):
            self._constants["RESPONSE"] = model.spec.response_label
            body = self._checks([model.by] if model.by else [])
            for level, curve in self.curves(model).items():
                test = model.by and level is not None and self.is_level(model.by, level)
                body.append((f"if {test}:\n    " if test else "") + f"return {self.write(curve)}")
            return "The predicted RESPONSE", body
        if isinstance(model, Classifier):
            return "The likeliest of CLASSES", self._classifier(model)
        if isinstance(model, Clusters):
            self._constants["CENTRES"] = model.centres.tolist()
            gaps = "gaps = [math.dist(features, centre) for centre in CENTRES]"
            body = [self._standardised(model.standard), gaps, "return gaps.index(min(gaps)) + 1"]
            return "The number of the nearest cluster, counted from 1", body
        assert isinstance(model, Factors)
        self._constants["WEIGHTS"] = model.weights.T.tolist()
        scores = "return [math.fsum(w * f for w, f in zip(row, features)) for row in WEIGHTS]"
        return "The score on each factor or component", [self._standardised(model.standard), scores]

    def _standardised(self, standard: Standard) -> str:
        return _features([self._names[name] for name in standard.names], standard)

    def _classifier(self, model: Classifier) -> list[str]:
        features, scorer = model.features, model.scorer
        self._constants |= {
            "CLASSES": model.classes,
            "BIASES": scorer.biases.tolist(),
            "WEIGHTS": scorer.weights.tolist(),
            "SQUARES": None if scorer.squares is None else scorer.squares.tolist(),
        }
        if isinstance(features, Vocabulary):
            self._constants |= {
                "TERMS": {term: place for place, term in enumerate(features.terms)},
                "RARITY": None if features.idf is None else features.idf.tolist(),
                "WORD": WORD.pattern if features.tokens == "words" else None,
            }
            return [f"return _likeliest(_terms({self._names[features.column]}))"]
        encoder = features.encoder
        values = [" * ".join(self.product(encoder, product)) for product in encoder.products[1:]]
        return [
            *self._checks(categories_of(encoder)),
            _features(values, features),
            "return _likeliest(dict(enumerate(features)))",
        ]


def _features(values: list[str], scaling: Any) -> str:
    parts = zip(values, scaling.means.tolist(), scaling.spreads.tolist(), strict=True)
    return "features = " + _listed([f"({v} - {mean!r}) / {sd!r}" for v, mean, sd in parts])


def _listed(items: list[str]) -> str:
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
