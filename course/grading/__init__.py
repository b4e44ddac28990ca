"""Marking a whole class from its record."""
