"""The cloud, and what its formats share."""
