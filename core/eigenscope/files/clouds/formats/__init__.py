"""One reader, or writer, for each cloud format."""
