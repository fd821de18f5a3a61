"""Fitted models. They hold no data, predict, and are what gets saved."""
