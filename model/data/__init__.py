"""A table, and the record of how it was read."""
