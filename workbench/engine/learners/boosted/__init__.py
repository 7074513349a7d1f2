"""The parts of gradient boosting: bins, gradients, histograms and the growth of its trees."""
