"""What splitting, combining, indexing, learning, training and scoring do to abstract values."""
