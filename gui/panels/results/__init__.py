"""What the fit found."""
