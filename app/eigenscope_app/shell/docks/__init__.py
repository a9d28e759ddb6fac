"""The docks: one panel to a module."""
