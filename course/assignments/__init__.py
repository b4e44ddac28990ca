"""What the instructor sets: the exercises, their settings and the deadline."""
