"""Optimisers compared on recorded learning curves, at an equal number of epochs trained."""
