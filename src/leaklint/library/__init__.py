"""What each library API does, as data. See docs/frameworks.md."""
