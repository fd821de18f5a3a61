"""The five classifiers."""
