"""Data frames, arrays and tensors."""
