"""Figures that are worked out only when somebody asks for them, and that no model file stores."""
