"""From a file as people saved it to a table, with a receipt of what was assumed."""
