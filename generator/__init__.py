"""Drawing fair variants, and writing them as sheets, solutions and feedback."""
