"""Planes, spheres and cylinders in a scan."""
