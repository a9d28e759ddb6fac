"""Photos, folders of faces, and homographies between photos."""
