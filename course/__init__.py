"""Running a class: assignments, rosters, releases, submissions and results."""
