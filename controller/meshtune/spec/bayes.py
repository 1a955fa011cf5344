"""The settings of Bayesian optimisation."""

from typing import Literal

from meshtune.spec.method import Method


class Bayes(Method):
    """Bayesian optimisation with a Gaussian process."""

    method: Literal["bayes"]
