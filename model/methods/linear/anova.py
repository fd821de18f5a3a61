"""The ANOVA table, of type II."""

from model.core.distributions import f_upper
from model.core.notices import Undefined
from model.core.translation import _
from model.fitting.linear import LinearModel
from model.fitting.model import Uncertainty
from model.methods.linear.term_tests import Powers, hypotheses_of
from model.results.metrics import Errors
from model.results.regression import ANOVA_TYPE
from model.results.terms import FEW_CLUSTERS, robust_kind
from model.views.sheet import Entry, Heading, Sheet

DF = Heading(_("df"), _("Degrees of freedom: the coefficients that it takes."), "df")
SS = Heading(
    _("SS"),
    _(
        "The sum of squares that it explains beyond every term that does not contain it (type II),"
        " so the order of the terms does not matter, and the sums need not add up."
    ),
    "ss",
)
MS = Heading(_("MS"), _("The mean square.\nSS / df"), "ms")
F = Heading("F", _("Its mean square against the residuals'.\nMS / residual MS"), "f")
ROBUST_F = _("Wald's test with the {kind} covariance V, in place of MS.\nbᵀV⁻¹b / df")
P = Heading("p", _("The chance of an F this large if the term added nothing."), "p_value")
NOTHING_NEW = Undefined(_("The other terms already hold all that this one does."))


def anova(model: LinearModel, errors: Errors) -> Sheet:
    fit, rows = errors.least_squares, errors.rows
    assert rows
    hypotheses = hypotheses_of(model, rows)
    residual_df, robust = errors.n - errors.terms, fit.robust
    noise = errors.residual_squares / residual_df if residual_df else 0.0
    inverse = fit.inverse

    def row(tested: list[Powers], after: list[Powers]) -> tuple[Entry, ...]:
        df, squares = hypotheses.wald(tested, after, inverse)
        if not df:
            return 0.0, 0.0, NOTHING_NEW, NOTHING_NEW, NOTHING_NEW
        sums = float(df), squares, squares / df
        if not noise:
            return *sums, "", ""
        if not isinstance(model.uncertainty, Uncertainty):
            return *sums, model.uncertainty, model.uncertainty
        root, freedom = model.uncertainty.root, model.uncertainty.degrees_of_freedom or residual_df
        if model.spec.cluster and df > freedom:
            return *sums, FEW_CLUSTERS, FEW_CLUSTERS
        f = (hypotheses.wald(tested, after, root)[1] if robust else squares / noise) / df
        return *sums, f, f_upper(f, df, freedom)

    encoder, terms = model.encoder, hypotheses.terms
    products = (*encoder.products, *hypotheses.dropped)
    lines = [
        (
            Heading(encoder.name(products[own[0]], levels=False)),
            row([term], hypotheses.containing(term)),
        )
        for term, own in terms.items()
    ]
    if len(terms) > 1:
        lines.append(
            (Heading(_("Model (all terms)"), key="Model (all terms)"), row(list(terms), []))
        )
    left = float(residual_df), errors.residual_squares, noise if residual_df else "", "", ""
    whole = float(errors.n - errors.centred), errors.total_squares, "", "", ""
    lines += [
        (Heading(_("Residual"), key="Residual"), left),
        (Heading(_("Total"), key="Total"), whole),
    ]
    title = (
        _("ANOVA (type {type}, {kind})").format(type=ANOVA_TYPE, kind=robust_kind(model.spec))
        if robust
        else _("ANOVA (type {type})").format(type=ANOVA_TYPE)
    )
    score = Heading("F", ROBUST_F.format(kind=robust_kind(model.spec)), "f") if robust else F
    return Sheet(title, (DF, SS, MS, score, P), tuple(lines), digits=5)
