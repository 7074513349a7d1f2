"""Each plot, drawn once with pyqtgraph."""
