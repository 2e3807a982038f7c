"""Plumbing that every layer shares. Nothing here knows a question or a diagnosis."""
