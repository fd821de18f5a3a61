"""The ways of fitting a model. Each file declares its own `METHODS`, and is named here."""

from importlib import import_module

from model.fitting.method import Method

# In the order of the window's list.
FILES = (
    "linear.least_squares",
    "curve.fit",
    "linear.penalised",
    "linear.huber",
    "generalised.fit",
    "classifiers.estimators",
    "k_means.fit",
    "factors.fit",
)
METHODS: dict[str, Method] = {
    method.key: method for name in FILES for method in import_module(f"{__name__}.{name}").METHODS
}
