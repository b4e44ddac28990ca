"""Vectors and associative memory."""
