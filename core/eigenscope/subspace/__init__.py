"""Principal components: exact, learned by neurons, with a kernel, and of matrices."""
