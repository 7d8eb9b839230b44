"""What each library API does, as data: one file per library or family of libraries."""
