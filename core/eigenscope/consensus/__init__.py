"""Robust fitting: one consensus loop, and one small module per model."""
