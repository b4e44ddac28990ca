"""The one database that holds all that changes."""
