"""Conventions and typical mistakes that exercises of several topics have in common."""
