"""Whole tasks that the window, the commands and the API share."""
