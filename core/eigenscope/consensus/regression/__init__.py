"""Fits that weigh every point given to them: least squares and its robust relatives."""
