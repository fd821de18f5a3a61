"""Models that are linear in their coefficients: least squares, penalties and Huber."""
