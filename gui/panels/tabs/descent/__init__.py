"""The descent lab."""
