"""Sheets, keys and feedback for the print room, and variants for an exam hall."""
