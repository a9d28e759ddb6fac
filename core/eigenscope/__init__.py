"""RANSAC and PCA for tables, scans and images. Each name loads its module on first use."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
