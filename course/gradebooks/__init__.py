"""Getting marks and pages to where students see them: gradebooks, feedback uploads and mail merges."""
