"""What opens over the clinician's window."""
