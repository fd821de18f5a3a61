"""Leastwise from Python. It takes the command line's own path, from options to exports."""
