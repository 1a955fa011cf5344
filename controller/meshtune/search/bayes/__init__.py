"""Bayesian optimisation with a Gaussian process."""

from meshtune.search.bayes.search import BayesSearch

build = BayesSearch
