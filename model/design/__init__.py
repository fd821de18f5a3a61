"""From columns and formulas to the matrix that a method fits."""
