"""Synthetic students, and the check of an exercise that they make possible."""
