"""Recall without labels: leaks planted one at a time in public projects."""
