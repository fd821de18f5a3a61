"""The analysis of deviance: each term by its likelihood ratio, of type II."""

from dataclasses import replace

import numpy as np

from model.core.arrays import Floats
from model.core.distributions import PValue, chi_squared_upper
from model.core.notices import Undefined
from model.core.translation import _
from model.fitting.encoder import Encoder
from model.fitting.model import Uncertainty
from model.fitting.redundancy import solve_without_redundant
from model.fitting.rows import Rows
from model.methods.generalised.fit import TRIAL_ROWS, likelihood_of
from model.methods.generalised.model import GeneralisedModel
from model.methods.linear.anova import DF, NOTHING_NEW
from model.methods.linear.term_tests import Hypotheses, Powers, contains, powers_of
from model.results.regression import ANOVA_TYPE
from model.views.sheet import Entry, Heading, Sheet

CHI_SQUARED = Heading(
    "χ²",
    _("How far it lowers the deviance beyond every term that does not contain it (type II)."),
    "chi_squared",
)
P = Heading("p", _("The chance of a χ² this large if the term added nothing."), "p_value")
BEYOND_DOUBT = Undefined(_("It is in the thousands, far beyond what chance could give."))


def analysis_of_deviance(model: GeneralisedModel, rows: Rows) -> Sheet | None:
    full, likelihood = (
        Encoder.learn(model.spec, rows),
        likelihood_of(model.family, model.spec, rows),
    )
    terms = {powers_of(full, p): full.name(p, levels=False) for p in full.products if p}
    own = model.linear_predictor(rows.columns, len(rows))
    known = {frozenset[Powers](): (2 * likelihood.loss(own), len(model.coefficients))}
    target = own - likelihood.offset

    def without(gone: frozenset[Powers]) -> tuple[float, int]:
        """The deviance, and the number of coefficients."""
        if gone not in known:
            kept = [p for p in full.products if powers_of(full, p) not in gone]
            eta: Floats = np.zeros(len(rows)) + likelihood.offset
            width = 0
            if kept:
                # It starts from the nearest that it can come to the whole model's fit.
                near = replace(rows, y=np.zeros(len(rows)) if model.unbounded else target)
                design, start = solve_without_redundant(full.keeping(kept), near, 0.0)
                eta, width = likelihood.climb(design, start.coefficients[0], 1e-5).eta, design.width
            known[gone] = 2 * likelihood.loss(eta), width
        return known[gone]

    def row(term: Powers) -> tuple[Entry, ...]:
        if not isinstance(model.uncertainty, Uncertainty):
            return "", model.uncertainty, model.uncertainty
        larger = [other for other in terms if contains(other, term)]
        if len(rows) > TRIAL_ROWS and full.products == model.encoder.products:
            df, score = Hypotheses(model).wald([term], larger, model.uncertainty.root)
            if score > 6000 + 10 * df:  # a refit would take long to give the same p
                return float(df), BEYOND_DOUBT, PValue(0.0)
        (least, most_width), (most, width) = (
            without(frozenset(larger)),
            without(frozenset((*larger, term))),
        )
        if not (df := most_width - width):
            return 0.0, NOTHING_NEW, NOTHING_NEW
        return float(df), max(most - least, 0.0), chi_squared_upper(max(most - least, 0.0), df)

    lines = tuple((Heading(name), row(term)) for term, name in terms.items())
    title = _("Likelihood-ratio tests (type {type})").format(type=ANOVA_TYPE)
    return Sheet(title, (DF, CHI_SQUARED, P), lines, digits=5) if lines else None
