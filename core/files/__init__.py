"""The three stored formats, their migrations, and FHIR."""
