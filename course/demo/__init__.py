"""Trying Stepmark out: a starter course and its synthetic students."""
