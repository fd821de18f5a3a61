"""Every method, in the order of the window's list. A new one needs only its name here."""

from model.fitting.method import Method
from model.methods.classifiers.five import FIVE
from model.methods.curve.result import CURVE
from model.methods.factors.result import FACTORS, PCA
from model.methods.generalised.counts import NEGATIVE_BINOMIAL, POISSON
from model.methods.generalised.logistic import LOGISTIC
from model.methods.k_means.result import K_MEANS
from model.methods.linear.huber import HUBER
from model.methods.linear.least_squares import OLS
from model.methods.linear.penalised import ELASTIC_NET, LASSO, RIDGE

METHODS: dict[str, Method] = {
    method.key: method
    for method in (
        OLS,
        CURVE,
        RIDGE,
        LASSO,
        ELASTIC_NET,
        HUBER,
        POISSON,
        NEGATIVE_BINOMIAL,
        LOGISTIC,
        *FIVE,
        K_MEANS,
        FACTORS,
        PCA,
    )
}
