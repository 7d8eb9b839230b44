"""What each library API does, as data. See docs/architecture.md."""
