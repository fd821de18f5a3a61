"""What is worked out from a fit: statistics, checks, predictions and comparisons."""
