"""Python's own values and built-in functions."""
