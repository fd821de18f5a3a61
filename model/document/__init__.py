"""The document, and the pure functions that change it."""
