"""One question's settings."""
