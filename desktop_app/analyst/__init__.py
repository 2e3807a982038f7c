"""The analyst's windows: from a table of past cases to a validated model, and a model on a table."""
