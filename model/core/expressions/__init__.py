"""Arithmetic as a tree, which is parsed and evaluated but never run as code."""
