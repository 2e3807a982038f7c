"""The cards of the interview's screen."""
