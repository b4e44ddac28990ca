"""The course's mathematics: pure functions, exact wherever the result is rational."""
