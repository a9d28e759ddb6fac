"""Plots that the views share, on pyqtgraph."""
