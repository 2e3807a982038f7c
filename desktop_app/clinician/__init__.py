"""The clinician's window."""
