"""What a method says of itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

NUMBER, CLASS, STRUCTURE = "Predict a number", "Predict a class", "Find structure"

# Panels, options and commands show by these.
Setting = Literal["response", "formula", "curve", "weights", "errors", "split", "folds", "k"]
Tuning = Literal["penalty", "mix", "strength", "regulariser", "rotate", "text"]
Result = Literal["squares", "intervals", "diagnostics", "compare", "predict", "working"]
Grouping = Literal["classes", "clusters", "factors"]
Playing = Literal["descent", "absolute-loss", "steps"]
Offer = Setting | Tuning | Result | Grouping | Playing

# Each kind of analysis: its purpose, and what all of its methods offer.
ANALYSES: dict[str, tuple[str, set[Offer]]] = {
    "regression": (NUMBER, {"response", "weights", "split", "folds", "diagnostics", "compare"}),
    "logistic": (CLASS, {"response", "formula", "intervals", "descent"}),
    "classification": (CLASS, {"response", "classes", "strength", "folds"}),
    "clustering": (STRUCTURE, {"k", "clusters"}),
    "factoring": (STRUCTURE, {"k", "factors"}),
}


@dataclass(frozen=True)
class Method:
    key: str
    label: str
    description: str  # as a report puts it: "… was modelled by …"
    analysis: str  # the kind that evaluates it, and calls `fit`
    fit: Callable[..., Any]
    extras: tuple[Offer, ...] = ()
    standard_errors: str = "classical"

    @property
    def purpose(self) -> str:
        return ANALYSES[self.analysis][0]

    @cached_property
    def offers(self) -> frozenset[Offer]:
        return frozenset({"predict", *ANALYSES[self.analysis][1], *self.extras})
