"""What is known of a model, as titled tables and curves. The window, the terminal and the report show the same ones."""
