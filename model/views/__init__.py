"""What is shown, as values that know nothing of Qt."""
