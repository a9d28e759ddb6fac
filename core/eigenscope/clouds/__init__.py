"""Point clouds: neighbours, curvature, simplification and tunnels."""
