"""Classifiers: their features, their fitting and how they are judged."""
