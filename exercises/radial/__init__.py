"""Radial and other architectures."""
