"""One small module for each kind of model."""
