"""Everything that reads, fits and measures. No Qt."""
