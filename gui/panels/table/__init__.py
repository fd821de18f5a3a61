"""The table beside the canvas."""
