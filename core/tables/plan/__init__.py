"""The analyst's choices about a table, and their defaults."""
