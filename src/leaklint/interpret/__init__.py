"""The abstract interpreter: scopes, expressions, statements, loops, calls and their limits."""
