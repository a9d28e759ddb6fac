"""Signed curvature of a scanned surface."""
