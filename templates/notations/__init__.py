"""Text and mathematics in each output format, from the one LaTeX source that an author writes."""
