"""Abstract values: rows, bounds, columns and time, and the facts recorded about them."""
