"""What the kinds of answer read typed text with. The kind and the shape choose how; the value never does."""
