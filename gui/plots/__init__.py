"""Figures, the layers that draw them, and the widgets that show them."""
