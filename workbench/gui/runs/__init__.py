"""What the panels that run something share: the panel, its history, verdict and pages."""
