"""Finds a Gaussian process's hyperparameters: the most probable ones, or samples of their posterior.

They are handled as a vector θ: the logs of a lengthscale for each group of features, of the amplitude and
of the noise, and then the mean. Features should span about 1, and values have about unit variance.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import fmin_l_bfgs_b

from meshtune.models.gp import GP, Hyperparameters
from meshtune.models.kernels import Kernel, matern52
from meshtune.models.slice import slice_sweep
from meshtune.models.warp import Warp
from meshtune.space import Array

_EVALUATIONS = 60
_BURN_IN = 5
_LOG_BEND_CENTRE, _LOG_BEND_WIDTH, _LOG_BEND_BOUNDS = -1.0, 2.0, (-9.0, 4.0)


@dataclass(frozen=True)
class Prior:
    """Normal in θ, but for the noise, whose variance has a gamma distribution."""

    groups: NDArray[np.intp]
    """For each feature, the index of its lengthscale."""
    dimension: float
    """How many parameters vary at once. Lengthscales grow with its root, as distances do."""
    kernel: Kernel = matern52
    noise_shape: float = 0.1
    """Near 0, any order of magnitude is as likely. Near 1, there is probably noise to speak of."""
    max_noise: float = 2.0

    @cached_property
    def start(self) -> Array:
        length = math.log(0.3 * math.sqrt(self.dimension))
        return self._vector(length, 0.0, math.log(min(1e-3, self.max_noise)), 0.0)

    @cached_property
    def bounds(self) -> Array:
        low = self._vector(math.log(0.01), math.log(0.01), math.log(1e-10), -10.0)
        high = self._vector(math.log(100), math.log(1e3), math.log(self.max_noise), 10.0)
        return np.column_stack([low, high])

    def hyperparameters(self, theta: Array) -> Hyperparameters:
        amplitude, noise, mean = theta[-3:].tolist()
        return Hyperparameters(
            np.exp(theta)[self.groups], math.exp(amplitude), math.exp(noise), mean, self.kernel
        )

    def log_density(self, theta: Array) -> tuple[float, Array]:
        """Up to a constant, with its gradient."""
        offsets = theta - self.start
        gradient = -offsets * self._precisions
        value = 0.5 * offsets @ gradient
        penalty = 4 * math.exp(theta[-2])
        gradient[-2] = self.noise_shape - penalty
        return float(value + self.noise_shape * theta[-2] - penalty), gradient

    @cached_property
    def _precisions(self) -> Array:
        return self._vector(1.0, 1.0, math.inf, 1.0) ** -2

    def _vector(self, length: float, amplitude: float, noise: float, mean: float) -> Array:
        return np.array([*[length] * (self.groups.max(initial=-1) + 1), amplitude, noise, mean])


def log_posterior(prior: Prior, theta: Array, gp: GP) -> tuple[float, Array]:
    """Of θ, up to a constant and with its gradient, given the process that has these hyperparameters."""
    value, gradient = prior.log_density(theta)
    by_feature = gp.likelihood_gradient()
    gradient[:-3] += np.bincount(prior.groups, by_feature[:-3])
    gradient[-3:] += by_feature[-3:]
    return value + gp.log_likelihood, gradient


def fit(prior: Prior, x: Array, y: Array, noise: Array | float = 0.0, start: Array | None = None) -> Array:
    """The most probable θ. It comes in a few steps from the `start` of an earlier fit."""

    def objective(theta: Array) -> tuple[float, Array]:
        return log_posterior(prior, theta, GP(prior.hyperparameters(theta), x, y, noise))

    return ascend(objective, prior.start if start is None else start, prior.bounds)


def fit_warped(prior: Prior, x: Array, losses: Array) -> tuple[Array, float]:
    """The most probable θ together with the bend of the losses' `Warp`."""

    def objective(vector: Array) -> tuple[float, Array]:
        theta, warp = vector[:-1], Warp(losses, math.exp(vector[-1]))
        gp = GP(prior.hyperparameters(theta), x, warp.values)
        value, gradient = log_posterior(prior, theta, gp)
        offset = (vector[-1] - _LOG_BEND_CENTRE) / _LOG_BEND_WIDTH
        by_bend = warp.bend_gradient(-gp.weights) - offset / _LOG_BEND_WIDTH
        return value + warp.log_jacobian - 0.5 * offset**2, np.append(gradient, by_bend)

    if losses.min() == losses.max():
        return prior.start, 1.0
    start = np.append(prior.start, _LOG_BEND_CENTRE)
    found = ascend(objective, start, np.vstack([prior.bounds, _LOG_BEND_BOUNDS]))
    return found[:-1], math.exp(found[-1])


def sample(
    prior: Prior, x: Array, y: Array, start: Array, count: int, rng: np.random.Generator
) -> list[Array]:
    """Draws of θ by slice sampling. From the most probable θ as `start`, the burn-in can be short."""

    def log_density(theta: Array) -> float:
        return prior.log_density(theta)[0] + GP(prior.hyperparameters(theta), x, y).log_likelihood

    chain = [np.clip(start, *prior.bounds.T)]
    for _ in range(_BURN_IN + count):
        chain.append(slice_sweep(log_density, chain[-1], prior.bounds, rng))
    return chain[-count:]


def ascend(objective: Callable[[Array], tuple[float, Array]], start: Array, bounds: Array) -> Array:
    """A maximum of a log density, to the precision that matters for one."""
    # L-BFGS-B first steps by the whole gradient, which would land on the bounds.
    first, gradient = objective(start)
    scale = -1 / max(float(np.linalg.norm(gradient)), 1.0)

    def scaled(vector: Array) -> tuple[float, Array]:
        value, slope = (first, gradient) if np.array_equal(vector, start) else objective(vector)
        return scale * (value - first), scale * slope

    tolerance = -scale * 1e-3 / np.finfo(float).eps
    found = fmin_l_bfgs_b(
        scaled, start, bounds=bounds.tolist(), factr=tolerance, pgtol=-scale * 0.02, maxfun=_EVALUATIONS
    )
    return np.asarray(found[0], dtype=np.float64)


def subset(x: Array, losses: Array, size: int) -> NDArray[np.intp]:
    """At most `size` rows that stand for all: the best, those nearest to it, and a share of the rest."""
    if len(x) <= size:
        return np.arange(len(x))
    ranked = np.argsort(losses, kind="stable")
    distances = ((x - x[ranked[0]]) ** 2).sum(axis=1)
    distances[ranked[: size // 4]] = -1
    by_distance = np.argsort(distances, kind="stable")
    near, far = by_distance[: size // 2], by_distance[size // 2 :]
    return np.sort(np.append(near, far[np.linspace(0, len(far) - 1, size - len(near)).astype(int)]))
