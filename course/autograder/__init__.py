"""The Gradescope autograder: `packing` builds it, and the rest runs inside Gradescope."""
