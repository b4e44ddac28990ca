"""The changes to a course that its instructor makes from the server's pages.

Each writes the files that the commands read, and then carries out that change alone. `generate` would also
release whatever else the instructor has drafted in those files.
"""
