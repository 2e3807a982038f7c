"""The largest inputs that NextDx accepts. docs/limits.md states them for users."""

MOST_TABLE_BYTES = 4 << 30
MOST_WORKBOOK_BYTES = 1 << 30
"""Unpacked."""
MOST_MODEL_BYTES = 1 << 30
MOST_DOCUMENT_BYTES = 64 << 20
"""A case, a project or a dictionary."""
MOST_LINE_CHARACTERS = 1 << 22
MOST_ROWS = 5_000_000
MOST_QUESTIONS = 10_000
MOST_COLUMNS = 2 * MOST_QUESTIONS
"""Excel may save all 16,384 of its columns, although they are empty."""
MOST_CELLS = 1 << 32
MOST_ANSWERS = 500
MOST_DIAGNOSES = 5_000
