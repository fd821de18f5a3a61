"""From a document to its result, or to the reason why it has none."""

from dataclasses import replace

from model.core.notices import Refusal
from model.core.translation import _
from model.document.document import Document
from model.fitting.model import FILLED, ParametricModel
from model.results.analysis import USUAL, Analysis, Failure
from model.results.division import Division
from model.results.result import Result
from model.views.display import Slice


def analyse(
    document: Document, look: Slice = USUAL, previous: Analysis | None = None
) -> Result | Failure:
    """`previous` is given during a drag, so that searches can be skipped."""
    spec, hurried, division = document.spec, previous is not None, None
    earlier = previous.result if previous else None
    earlier = earlier if earlier and earlier.spec.method is spec.method else None
    if document.is_undecided:
        return Failure(
            document, look, None, hurried, _("Choose the column that you want to explain.")
        )
    try:
        division = Division.of(document, spec.method.result.response(document))
        division.require_rows(document)
        fit = spec.method.fit(
            spec, division.training, earlier.warm_start(spec) if earlier else None
        )
        if division.training.has_filled_numbers and isinstance(fit.model, ParametricModel):
            fit = replace(fit, model=replace(fit.model, uncertainty=FILLED))
    except Refusal as refusal:
        saved = document.saved
        if saved and saved.spec == spec and not (division and division.training):
            return spec.method.result(document, look, None, hurried, saved)
        return Failure(document, look, division, hurried, str(refusal))
    result = spec.method.result(document, look, division, hurried, fit.model, fit)
    if earlier:
        result.follow(earlier)
    return result
