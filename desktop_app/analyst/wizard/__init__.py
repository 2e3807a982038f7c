"""The wizard's window and its six steps."""
