"""A release: one assignment's sheets and keys, and its part of the record."""
