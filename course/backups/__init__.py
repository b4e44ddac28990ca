"""Backups: one private file with all that a course needs, and bringing it back."""
