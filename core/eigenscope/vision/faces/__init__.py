"""Face recognition: planes, a split, a subspace, and the nearest neighbour in it."""
