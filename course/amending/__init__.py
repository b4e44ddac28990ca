"""The instructor's changes to a record. Each is checked and logged, and counts from the next regrade."""
