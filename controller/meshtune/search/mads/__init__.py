"""Mesh adaptive direct search, with HyperNOMAD's extended poll."""

from meshtune.search.mads.method import MadsSearch

build = MadsSearch
