"""Structure among rows and among columns: clusters and factors."""
