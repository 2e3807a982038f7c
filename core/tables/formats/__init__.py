"""From a file to cells, and back."""
