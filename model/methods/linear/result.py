"""What every linear model's result has, however it was fitted."""

from functools import cached_property

from model.fitting.linear import LinearModel
from model.fitting.method import REGRESSING, Part
from model.methods.linear.sentence import sentence
from model.results.parametric import Parametric

WITH_FORMULA: frozenset[Part] = REGRESSING | {"formula"}


class Linear(Parametric):
    model: LinearModel

    @cached_property
    def sentence(self) -> str:
        return sentence(self.model, self.terms, self.slicer)
