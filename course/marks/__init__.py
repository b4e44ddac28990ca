"""From the record to a mark: `assessing` joins `choosing`, `keys`, `scoring` and `explaining`."""
