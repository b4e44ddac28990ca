"""QTI 2.1 question banks."""
