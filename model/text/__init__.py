"""Numbers, equations and findings, as people read them."""
