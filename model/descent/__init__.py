"""Gradient descent: what it minimises, how it steps, and the trace it leaves."""
