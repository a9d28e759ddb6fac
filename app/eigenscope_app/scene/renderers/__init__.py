"""From points to pixels, with a graphics card and without."""
