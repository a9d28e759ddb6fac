"""The commands that need no display."""

BAD_INPUT, NO_MODEL, INTERRUPTED, TERMINATED = 2, 3, 130, 143  # exit codes
