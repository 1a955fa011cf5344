"""A Gaussian process over configurations and epochs, as a ladder of regressions.

Curves are read at a few epochs, the rungs. The value on each rung follows from those below it:

    z[r] = a + trust * z[r-1] + momentum * (z[r-1] - z[r-2]) + b * hint + f(x) + noise

Each rung has its own coefficients, which are integrated out, and its own process f. So a study learns how
far an early epoch can be trusted, and which configurations start slowly. A trial that reached a rung has
passed all below it, so the likelihood factors by rung, and stopping it for what it showed biases nothing.

Shapes: n trials, q queries, f features, R rungs. Values are NaN on rungs that were not reached.
θ holds the logs of a lengthscale for each group of features, and then of each rung's amplitude and noise.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.optimize import fmin_l_bfgs_b

from meshtune.models.gp import cholesky
from meshtune.models.kernels import matern52, squared_distances
from meshtune.space import Array

_LENGTH, _LENGTH_WIDTH = 0.3, 0.7
_FIRST_AMPLITUDE, _AMPLITUDE, _AMPLITUDE_WIDTH = 0.6, 0.2, 0.5
_FIRST_NOISE, _NOISE, _NOISE_WIDTH = 0.12, 0.1, 0.65
_TREND, _BOWL = 1.6, 2.0
_TRUST, _MOMENTUM = 0.95, 0.2
_FIT_STEPS = 7


@dataclass(frozen=True)
class LadderPrior:
    """What is believed before any trial, for values whose spread is about 1."""

    groups: NDArray[np.intp]
    """For each feature, the index of its lengthscale."""
    dimension: float
    rungs: int

    @cached_property
    def centre(self) -> Array:
        length = _LENGTH * np.sqrt(self.dimension)
        return np.log(self._theta(length, (_FIRST_AMPLITUDE, _AMPLITUDE), (_FIRST_NOISE, _NOISE)))

    @cached_property
    def width(self) -> Array:
        return self._theta(_LENGTH_WIDTH, (_AMPLITUDE_WIDTH,) * 2, (_NOISE_WIDTH,) * 2)

    def coefficients(self, rung: int) -> tuple[Array, Array]:
        """The mean and deviation of a, trust, momentum and b."""
        if rung == 0:
            return np.array([1, 0, 0, 0.5]), np.array([1, 0, 0, 0.5])
        # The first rung is the likeliest to mislead, and a slope that starts on it is too.
        mean = [0, _TRUST, _MOMENTUM * (rung > 2), 0.05]
        return np.array(mean), np.array([0.5, 0.4 if rung == 1 else 0.2, 0.25 * (rung > 1), 0.15])

    def shapes(self, x: Array) -> Array:
        """A slope and a bowl along each feature, through which f reaches beyond its lengthscales."""
        shapes: Array = np.hstack([_TREND * x, _BOWL * (x * x - 1 / 12)]) / np.sqrt(self.dimension)
        return shapes

    def _theta(self, length: float, amplitudes: tuple[float, float], noises: tuple[float, float]) -> Array:
        counts = [self.groups.max(initial=-1) + 1, 1, self.rungs - 1, 1, self.rungs - 1]
        return np.repeat([length, *amplitudes, *noises], counts)


class Curves(NamedTuple):
    x: Array
    """(n, f)."""
    hints: Array
    """A guess at each final value from elsewhere, or zeros: (n,)."""
    values: Array
    """(n, R)."""


class Forecast(NamedTuple):
    path: Array
    """The expected value on each rung: (q, R)."""
    reveals: Array
    """How much of the final value's variance each rung will settle: (q, R)."""

    @property
    def mean(self) -> Array:
        return self.path[:, -1]

    @property
    def deviation(self) -> Array:
        deviation: Array = np.sqrt(self.reveals.sum(axis=1) + 1e-12)
        return deviation


class _Rung:
    """One regression, on the first `len(y)` trials."""

    def __init__(
        self,
        kernel: Array,
        basis: Array,
        y: Array,
        prior: tuple[Array, Array],
        amplitude: float,
        noise: float,
    ) -> None:
        self.count, self.amplitude, self.noise = len(y), amplitude, noise
        mean, self._widths = prior
        spread = basis * self._widths
        covariance = amplitude * kernel[: len(y), : len(y)] + spread @ spread.T
        self.whitener: Array = (
            lapack.dtrtri(cholesky(covariance, noise), lower=True)[0] if len(y) else covariance
        )
        self.residuals = self.whitener @ (y - basis @ mean)
        self.weights = self.residuals @ self.whitener
        self.coefficients: Array = mean + self._widths * (self.weights @ spread)
        self._whitened_basis = self.whitener @ (spread * self._widths)

    def predict(self, kernel: Array, own: Array, basis: Array) -> tuple[Array, Array]:
        """The mean and the variance without noise, given the kernel to the trials and its diagonal."""
        kernel = self.amplitude * kernel[:, : self.count]
        known = kernel @ self.whitener.T + basis @ self._whitened_basis.T
        variance = self.amplitude * own + basis**2 @ self._widths**2 - np.einsum("ij,ij->i", known, known)
        return kernel @ self.weights + basis @ self.coefficients, np.maximum(variance, 1e-9)


class Ladder:
    """The posterior, given some curves."""

    def __init__(self, prior: LadderPrior, theta: Array, curves: Curves) -> None:
        self.prior, self.theta = prior, theta
        reached = ~np.isnan(curves.values)
        # Deepest first, so that each rung's trials are a leading block of one kernel matrix.
        order = np.argsort(-reached.sum(axis=1), kind="stable")
        x, hints, values = (part[order] for part in curves)
        self._lengths = np.exp(theta[prior.groups])
        self._scaled, self._shapes = x / self._lengths, prior.shapes(x)
        self._kernel, self._slope = matern52(squared_distances(self._scaled, self._scaled))
        self._kernel += self._shapes @ self._shapes.T
        variances = np.exp(2 * theta[-2 * prior.rungs :]).reshape(2, -1).T.tolist()
        self._rungs = [
            _Rung(
                self._kernel,
                _basis(values[:n], hints[:n], r),
                values[:n, r],
                prior.coefficients(r),
                *variances[r],
            )
            for r, n in enumerate(reached.sum(axis=0))
        ]

    def forecast(self, curves: Curves, *, luck: bool = True) -> Forecast:
        """How these curves go on. Without `luck`, the variance leaves out what is peculiar to one trial."""
        shapes = self.prior.shapes(curves.x)
        kernel = matern52(squared_distances(curves.x / self._lengths, self._scaled))[0]
        kernel += shapes @ self._shapes.T
        own = 1 + np.einsum("ij,ij->i", shapes, shapes)
        path, unknown = curves.values.copy(), np.isnan(curves.values)
        variances = np.zeros(path.shape)
        for r in np.flatnonzero(unknown.any(axis=0)).tolist():
            mean, variance = self._rungs[r].predict(kernel, own, _basis(path, curves.hints, r))
            np.copyto(path[:, r], mean, where=unknown[:, r])
            variances[:, r] = variance + luck * self._rungs[r].noise
        return Forecast(path, variances * unknown * self._carry**2)

    def log_posterior(self) -> tuple[float, Array]:
        """Of θ, up to a constant, with its gradient."""
        offsets = (self.theta - self.prior.centre) / self.prior.width
        value = -0.5 * offsets @ offsets
        by_kernel, by_scales = np.zeros(self._kernel.shape), np.zeros((2, self.prior.rungs))
        for r, rung in enumerate(self._rungs):
            n = rung.count
            value += np.log(rung.whitener.diagonal()).sum() - 0.5 * rung.residuals @ rung.residuals
            pull = np.outer(rung.weights, rung.weights) - rung.whitener.T @ rung.whitener
            by_scales[:, r] = rung.amplitude * np.vdot(pull, self._kernel[:n, :n]), rung.noise * pull.trace()
            by_kernel[:n, :n] += rung.amplitude * pull
        by_kernel *= self._slope
        scaled = self._scaled
        by_lengths = 2 * ((scaled * (by_kernel @ scaled)).sum(axis=0) - by_kernel.sum(axis=1) @ scaled**2)
        gradient = np.append(np.bincount(self.prior.groups, by_lengths), by_scales)
        return float(value), gradient - offsets / self.prior.width

    @cached_property
    def _carry(self) -> Array:
        """How far a surprise of 1 on each rung moves the final value."""
        top = self.prior.rungs - 1
        carry = np.zeros(top + 1)
        carry[top] = 1
        for r in range(top, 0, -1):
            _, trust, momentum, _ = self._rungs[r].coefficients
            carry[r - 1] += (trust + momentum) * carry[r]
            if r > 1:
                carry[r - 2] -= momentum * carry[r]
        return carry


def fit_ladder(prior: LadderPrior, curves: Curves, start: Array) -> Array:
    """A few steps toward the most probable θ. The next fit goes on from there."""

    def objective(offsets: Array) -> tuple[float, Array]:
        value, gradient = Ladder(prior, prior.centre + offsets * prior.width, curves).log_posterior()
        return -value, -gradient * prior.width

    offsets = (start - prior.centre) / prior.width
    found = fmin_l_bfgs_b(objective, offsets, maxfun=_FIT_STEPS, maxiter=_FIT_STEPS)[0]
    theta: Array = prior.centre + np.clip(found, -8, 8) * prior.width
    return theta


def _basis(values: Array, hints: Array, rung: int) -> Array:
    basis = np.zeros((len(values), 4))
    basis[:, 0], basis[:, 3] = 1, hints
    if rung > 0:
        basis[:, 1] = values[:, rung - 1]
    if rung > 1:
        basis[:, 2] = values[:, rung - 1] - values[:, rung - 2]
    return basis
