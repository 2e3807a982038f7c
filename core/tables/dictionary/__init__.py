"""Wording, answers and rules from a dictionary."""
