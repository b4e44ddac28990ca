"""What any program needs: errors, files, tables, times and worker processes."""
