"""From an `Input` to the data that a lab works on."""
