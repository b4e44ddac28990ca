"""Moodle: question banks, downloads of submissions, worksheets and gradebooks."""
