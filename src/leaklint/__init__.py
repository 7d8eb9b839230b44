"""A static linter that finds data leakage in ML scripts and notebooks."""
