"""The ways of fitting a model. Each file declares its own `METHODS`, and is named here."""

from importlib import import_module

from model.methods.method import Method

# In the order of the window's list.
FILES = (
    "least_squares",
    "curve",
    "penalised",
    "huber",
    "logistic",
    "classifiers",
    "k_means",
    "factors",
)
METHODS: dict[str, Method] = {
    method.key: method for name in FILES for method in import_module(f"{__name__}.{name}").METHODS
}
