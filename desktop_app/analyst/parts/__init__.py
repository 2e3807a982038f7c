"""Widgets that the analyst's windows share."""
