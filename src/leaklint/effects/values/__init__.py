"""Library objects, and what can be read from any value."""
