"""A plan or a model, applied to a table."""
