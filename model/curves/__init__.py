"""Curves that are not linear in their parameters."""
