"""Projects, saved models and tables, to and from disk."""
