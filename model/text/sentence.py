"""What a fit says, in one plain sentence. It speaks of what goes with what, never of causes."""

from model.design.expression import label
from model.linear import LinearModel
from model.notices import Undefined
from model.stats.terms import TermRow
from model.text.numbers import rounded


def sentence(model: LinearModel, terms: list[TermRow]) -> str:
    assert model.spec.response
    response, slope = label(model.spec.response), terms[-1]
    if len(terms) < 2 or isinstance(slope.estimate, Undefined):
        return (
            f"With no slope to go by, the best guess of {response} is its mean,"
            f" {rounded(terms[0].estimate)}."
        )
    step = f"extra unit of {slope.name}" if model.kinds[slope.name] == "number" else "extra day"
    if slope.estimate == 0:
        return f"The best line is flat: {response} neither rises nor falls with {slope.name}."
    change = (
        f"{rounded(abs(slope.estimate), 3)} {'more' if slope.estimate > 0 else 'less'} {response}"
    )
    claim = f"Each {step} goes with {change}"
    if isinstance(slope.std_error, Undefined):
        return f"{claim}, but two points can't show whether that differs from zero."
    if isinstance(slope.p_value, float) and slope.p_value > 0.05:
        interval = f"{rounded(slope.ci_low, 3)} to {rounded(slope.ci_high, 3)}"
        return f"{claim}, but these data can't tell that from zero (95% interval: {interval})."
    return claim + (", on average." if slope.std_error else ", exactly.")
