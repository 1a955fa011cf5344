"""Runners: each puts launches on workers and tells what becomes of them."""
