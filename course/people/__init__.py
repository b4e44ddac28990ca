"""Who is in the class, and who a name or an id means."""
