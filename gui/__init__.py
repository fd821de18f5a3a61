"""The window. It shows and edits; the model package computes."""
