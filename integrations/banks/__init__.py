"""Question banks for learning management systems, which mark each box by itself and without our grader.

`parts` turns a variant's steps into `gaps`. Each target module has `entries(variant)`, which writes one
variant's questions, and `write_package(quiz, path)`, which gathers them and returns what is left to do.
"""
