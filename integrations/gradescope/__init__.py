"""The Gradescope autograder: `autograder` builds it, and the rest runs inside Gradescope."""
