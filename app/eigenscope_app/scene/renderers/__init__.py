"""From a scene to pixels, with a graphics card and without."""
