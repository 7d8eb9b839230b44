"""The library's one exception."""


class LeakageError(ValueError):
    """Held-out rows or later events would shape what a model learns."""
