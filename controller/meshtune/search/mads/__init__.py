"""Mesh adaptive direct search."""
