"""Solving, checking and verifying exercises, outside any release."""
