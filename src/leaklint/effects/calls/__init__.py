"""A call of a library API, and its arguments."""
