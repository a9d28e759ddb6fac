"""What every scan method starts from: trees, grids, neighbours, normals and patches."""
