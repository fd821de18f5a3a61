"""Files that hold a table in some form other than plain text."""
