"""Trials as Kubernetes Jobs, one for each launch."""
