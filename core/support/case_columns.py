"""The columns of a table of saved cases, for whatever writes or reads one. docs/storage.md describes them."""

PREFIX = "nextdx."
CASE = f"{PREFIX}case"
"""The same in every copy and export of a case. Of rows that share it, the one saved last counts."""
SAVED = f"{PREFIX}saved"
MODEL = f"{PREFIX}model"
ADVICE = f"{PREFIX}advice"
LEADER = f"{PREFIX}leader"
PROBABILITY = f"{PREFIX}probability"
ASKED = f"{PREFIX}asked"
CONFIRMED = f"{PREFIX}confirmed"
REFERENCE = f"{PREFIX}reference"
NOTE = f"{PREFIX}note"
DIAGNOSIS = "diagnosis"
UNKNOWN = "unknown"
"""Not a blank, which a tick sheet would read as "no"."""


def is_reserved(name: str) -> bool:
    """Such a column is about the consultation, and is never a question."""
    return name.casefold().startswith(PREFIX)
