"""Canvas: question banks, downloads of submissions and gradebooks."""
