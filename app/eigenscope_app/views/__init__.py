"""One view per lab."""
