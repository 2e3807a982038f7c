"""What a clinician reads and types: the case, the advice in words, search and typed numbers."""
