"""Point clouds: curvature, simplification, shapes and tunnels."""
