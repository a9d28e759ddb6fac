"""Image compression by a few components of every block."""
