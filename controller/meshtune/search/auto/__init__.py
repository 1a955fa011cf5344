"""The default search: MADS, whose search step is a model of the learning curves."""

from meshtune.search.auto.search import AutoSearch

build = AutoSearch
