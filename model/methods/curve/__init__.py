"""Non-linear curves, from the library or typed."""
