"""Gaussian-process regression with a constant mean.

Shapes: n observations, q queries, f features. Values may have m columns, such as fantasies, which then
share one Cholesky factor.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import blas, lapack
from threadpoolctl import ThreadpoolController

from meshtune.models.kernels import Kernel, matern52, squared_distances
from meshtune.space import Array

_JITTERS = (0.0, *np.logspace(-12, 0, 7))
_MIN_VARIANCE = 1e-14


@dataclass(frozen=True, slots=True)
class Hyperparameters:
    lengths: Array
    """A lengthscale for each feature."""
    amplitude: float = 1.0
    """Like `noise`, a variance."""
    noise: float = 1e-6
    mean: float = 0.0
    kernel: Kernel = matern52


class Prediction(NamedTuple):
    """The posterior of the function itself, without the noise."""

    mean: Array
    """(q,), or (q, m)."""
    deviation: Array
    """(q,)."""
    chain: Callable[[Array, Array], Array]
    """Turns derivatives by `mean` and by `deviation` into derivatives by the features: (q, f)."""


class GP:
    """The posterior, given values `y` at the rows of `x`. `noise` is a known variance on top, by row."""

    def __init__(self, hyper: Hyperparameters, x: Array, y: Array, noise: Array | float = 0.0) -> None:
        self.hyper, self.x, self.y, self.noise = hyper, x, y, noise
        self._scaled = x / hyper.lengths
        self._correlation, self._slope = hyper.kernel(squared_distances(self._scaled, self._scaled))
        self._factor = cholesky(hyper.amplitude * self._correlation, hyper.noise + noise)
        self.weights: Array = lapack.dpotrs(self._factor, y - hyper.mean, lower=True)[0]
        """K⁻¹(y - mean), which is also minus the derivative of the log likelihood by `y`."""

    @property
    def fitted(self) -> Array:
        """The posterior mean at each observation."""
        return self.hyper.mean + self.hyper.amplitude * (self._correlation @ self.weights)

    def predict(self, x: Array) -> Prediction:
        hyper = self.hyper
        scaled = x / hyper.lengths
        correlation, slope = hyper.kernel(squared_distances(scaled, self._scaled))
        whitened = self._whiten(correlation)
        variance = hyper.amplitude - np.einsum("ij,ij->i", whitened, whitened)
        deviation = np.sqrt(np.maximum(variance, _MIN_VARIANCE * hyper.amplitude))

        def chain(by_mean: Array, by_deviation: Array) -> Array:
            pull = by_mean.reshape(len(x), -1) @ self.weights.reshape(len(self.x), -1).T
            pull -= (by_deviation / deviation)[:, None] * (whitened @ self._inverse_factor)
            pull *= slope
            gradient: Array = pull.sum(axis=1)[:, None] * scaled - pull @ self._scaled
            return gradient * (2 * hyper.amplitude / hyper.lengths)

        return Prediction(hyper.mean + hyper.amplitude * (correlation @ self.weights), deviation, chain)

    def covariance(self, x: Array) -> Array:
        """Of the function's values at the rows of `x`: (q, q)."""
        scaled, kernel = x / self.hyper.lengths, self.hyper.kernel
        whitened = self._whiten(kernel(squared_distances(scaled, self._scaled))[0])
        return self.hyper.amplitude * kernel(squared_distances(scaled, scaled))[0] - whitened @ whitened.T

    def left_out(self) -> tuple[Array, Array]:
        """The mean and variance of each observation, noise included, as all the others predict it."""
        variance = 1 / (self._inverse_factor**2).sum(axis=0)
        return self.y - self.weights * variance, variance

    def given(self, x: Array, y: Array) -> GP:
        """The posterior after further observations. If `y` has columns, each is a separate future."""
        known = np.broadcast_to(self.y.T, (*y.shape[1:], len(self.y))).T
        noise = np.append(np.broadcast_to(self.noise, len(self.x)), np.zeros(len(x)))
        return GP(self.hyper, np.vstack([self.x, x]), np.concatenate([known, y]), noise)

    def fantasise(self, x: Array, normals: Array) -> GP:
        """The posterior after joint draws of what `x` will show: one for each column of `normals`."""
        factor = cholesky(self.covariance(x), self.hyper.noise)
        return self.given(x, self.predict(x).mean[:, None] + factor @ normals)

    @property
    def log_likelihood(self) -> float:
        misfit = (self.y - self.hyper.mean) @ self.weights + len(self.y) * math.log(2 * math.pi)
        return float(-0.5 * misfit - np.log(self._factor.diagonal()).sum())

    def likelihood_gradient(self) -> Array:
        """By the log of each lengthscale, of the amplitude and of the noise, and by the mean: (f + 3,)."""
        hyper = self.hyper
        pull = np.outer(self.weights, self.weights)
        pull -= self._inverse_factor.T @ self._inverse_factor
        by_amplitude = 0.5 * hyper.amplitude * np.vdot(pull, self._correlation)
        by_noise = 0.5 * hyper.noise * pull.trace()
        pull *= self._slope
        spread = pull.sum(axis=1) @ self._scaled**2 - np.einsum("ij,ij->j", self._scaled, pull @ self._scaled)
        return np.concatenate([-2 * hyper.amplitude * spread, [by_amplitude, by_noise, self.weights.sum()]])

    @cached_property
    def _inverse_factor(self) -> Array:
        inverse: Array = lapack.dtrtri(self._factor, lower=True)[0]
        return inverse

    def _whiten(self, correlation: Array) -> Array:
        whitened: Array = blas.dtrmm(self.hyper.amplitude, self._inverse_factor, correlation.T, lower=True)
        return whitened.T


def cholesky(covariance: Array, noise: Array | float) -> Array:
    """The lower factor of a covariance plus noise on its diagonal, with jitter if rounding calls for it."""
    for jitter in _JITTERS:
        matrix = covariance.copy()
        matrix.flat[:: len(matrix) + 1] += noise + jitter
        factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        if not failed:
            return np.asarray(factor)
    raise np.linalg.LinAlgError("the covariance is not positive definite")


def one_thread() -> AbstractContextManager[Any]:
    """Limits BLAS meanwhile. At these sizes its threads only spin, on cores that the trials need."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


_thread_pools = cache(ThreadpoolController)  # Finding the libraries takes longer than a suggestion.
