"""Metrics, inference and diagnostics."""
