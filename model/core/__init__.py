"""What everything uses: text, notices, expressions, arrays, limits and progress."""
