"""Concept questions."""
