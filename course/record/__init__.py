"""A release's record of submissions, marks, extensions and overrides, shared by commands and servers.

Importing `store` loads SQLAlchemy, so modules that every command loads import only `entries`.
"""
