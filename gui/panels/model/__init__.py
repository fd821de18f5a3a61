"""Chooses what is fitted."""
