"""The settings of Bayesian optimisation."""

from typing import Annotated, Literal

from pydantic import Field

from meshtune.spec.base import Count, Real
from meshtune.spec.method import Method


class Bayes(Method):
    """Bayesian optimisation with a Gaussian process."""

    method: Literal["bayes"]
    kernel: Literal["matern52", "squared-exponential"] = "matern52"
    """Either has a lengthscale for each parameter."""
    acquisition: Literal["ei", "pi", "lcb", "ei-per-second"] = "ei"
    """Expected improvement, probability of improvement, lower confidence bound, or EI over duration."""
    kappa: Annotated[Real, Field(ge=0, le=100)] = 2
    """For `lcb`: how many standard deviations the bound lies below the mean."""
    noise: bool = True
    """Learn how noisy the objective is. If false, the model passes through every score."""
    hyperparameters: Literal["likelihood", "slice"] = "likelihood"
    """Use the most likely ones, or average the acquisition over slice samples of them."""
    samples: Annotated[Count, Field(le=100)] = 10
    """For `slice`: how many samples."""
    fantasies: Annotated[Count, Field(le=1_000)] = 64
    """How many joint outcomes of the running trials the acquisition is averaged over."""
    initial_points: Count | None = None
    """Sobol points before the model takes over. By default twice the parameters plus 2, and at most 10."""
