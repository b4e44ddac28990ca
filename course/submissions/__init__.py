"""Work that students hand in, as files or in the browser."""
