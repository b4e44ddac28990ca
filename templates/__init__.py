"""How things are shown: translatable text, mathematical notation and the Jinja pages."""
