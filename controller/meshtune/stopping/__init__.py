"""Stopping rules: each answers whether a running trial is worth its next epoch."""
