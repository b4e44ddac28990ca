"""From typed text to marks: reading, comparing, follow-through and diagnosis."""
