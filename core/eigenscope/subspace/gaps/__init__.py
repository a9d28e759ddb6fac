"""What the known cells of a table say about its missing ones."""
