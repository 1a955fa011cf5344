"""Learning curves: what a training will come to, and whether it is worth its epochs."""
