"""The server: a thin layer over the same generator, grader and record as the commands use."""
