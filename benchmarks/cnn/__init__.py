"""Searches on the variable-length CNN space, with real training."""
