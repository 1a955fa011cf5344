"""Delta-DOGS: Delaunay-based derivative-free optimisation via global surrogates."""

from meshtune.search.delta_dogs.method import DeltaDogsSearch

build = DeltaDogsSearch
