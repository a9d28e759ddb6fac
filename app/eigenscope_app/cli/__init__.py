"""The commands that need no display."""

BAD_INPUT, NO_MODEL, INTERRUPTED = 2, 3, 130  # exit codes
