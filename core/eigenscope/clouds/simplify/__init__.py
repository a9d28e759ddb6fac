"""Fewer points, the same shape."""
