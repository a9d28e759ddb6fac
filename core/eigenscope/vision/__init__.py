"""Images: the block codec, faces, features and matching."""
