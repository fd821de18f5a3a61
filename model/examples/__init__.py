"""Data to learn from: ready-made examples, and a generator."""
