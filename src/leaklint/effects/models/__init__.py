"""Splitting for, fitting, training and validating models."""
