"""A Gaussian process over configurations and epochs, as a ladder of regressions.

Curves are read at a few epochs, the rungs. The value on each rung follows from those below it:

    z[r] = a + b hint + c z[r-1] + d (z[r-1] - z[r-2]) + e fluke[r-1] + f(x) + noise

A fluke is the part of a value that looks like noise, and so is unlikely to last. Each rung has its own
coefficients, which are integrated out, and its own process f. So a study learns how far an early epoch can be
trusted, and which configurations start slowly. A trial that reached a rung has passed all below it, so the
likelihood factors by rung, and stopping it for what it showed biases nothing.

Shapes: n trials, q queries, f features, R rungs. Values are NaN on rungs that were not reached.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import fmin_l_bfgs_b

from meshtune.models.curves.prior import LadderPrior
from meshtune.models.gp import cholesky
from meshtune.models.kernels import matern52, squared_distances
from meshtune.space import Array

_FIT_STEPS = 7
_FARTHEST = 8.0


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
    """The posterior, given some curves. `flukes` are those of a ladder with another θ, to hold fixed."""

    def __init__(self, prior: LadderPrior, theta: Array, curves: Curves, flukes: Array | None = None) -> None:
        self.prior = prior
        reached = ~np.isnan(curves.values)
        # Deepest first, so that each rung's trials are a leading block of one kernel matrix.
        order = np.argsort(-reached.sum(axis=1), kind="stable")
        x, hints, values = (part[order] for part in curves)
        self._lengths = np.exp(theta[prior.features.groups])
        self._scaled, self._shapes = x / self._lengths, prior.shapes(x)
        self._kernel, self._slope = matern52(squared_distances(self._scaled, self._scaled))
        self._kernel += self._shapes @ self._shapes.T
        variances = np.exp(2 * theta[-2 * prior.rungs :]).reshape(2, -1).T.tolist()
        self.flukes = np.zeros(values.shape) if flukes is None else flukes
        self._rungs: list[_Rung] = []
        for r, n in enumerate(reached.sum(axis=0).tolist()):
            basis = _basis(hints[:n], values[:n], self.flukes[:n], r)
            rung = _Rung(self._kernel, basis, values[:n, r], prior.coefficients(r), *variances[r])
            self._rungs.append(rung)
            if flukes is None:
                self.flukes[:n, r] = rung.noise * rung.weights

    def forecast(self, curves: Curves, *, luck: bool = True) -> Forecast:
        """How these curves go on. Without `luck`, the variance leaves out what is peculiar to one trial."""
        shapes = self.prior.shapes(curves.x)
        kernel = matern52(squared_distances(curves.x / self._lengths, self._scaled))[0]
        kernel += shapes @ self._shapes.T
        own = 1 + np.einsum("ij,ij->i", shapes, shapes)
        path, unknown = curves.values.copy(), np.isnan(curves.values)
        flukes, reveals = np.zeros(path.shape), np.zeros(path.shape)
        for r, (rung, (carry, noise_carry)) in enumerate(zip(self._rungs, self._carries, strict=True)):
            mean, variance = rung.predict(kernel, own, _basis(curves.hints, path, flukes, r))
            np.copyto(path[:, r], mean, where=unknown[:, r])
            flukes[:, r] = (path[:, r] - mean) * rung.noise / (rung.noise + variance)
            reveals[:, r] = variance * carry**2 + luck * rung.noise * noise_carry**2
        return Forecast(path, reveals * unknown)

    def log_likelihood(self) -> tuple[float, Array]:
        """Up to a constant, with its gradient by θ."""
        value, by_kernel, by_scales = 0.0, np.zeros(self._kernel.shape), np.zeros((2, self.prior.rungs))
        for r, rung in enumerate(self._rungs):
            n = rung.count
            value += np.log(rung.whitener.diagonal()).sum() - 0.5 * rung.residuals @ rung.residuals
            pull = np.outer(rung.weights, rung.weights) - rung.whitener.T @ rung.whitener
            by_scales[:, r] = rung.amplitude * np.vdot(pull, self._kernel[:n, :n]), rung.noise * pull.trace()
            by_kernel[:n, :n] += rung.amplitude * pull
        by_kernel *= self._slope
        scaled = self._scaled
        by_lengths = 2 * ((scaled * (by_kernel @ scaled)).sum(axis=0) - by_kernel.sum(axis=1) @ scaled**2)
        return value, np.append(np.bincount(self.prior.features.groups, by_lengths), by_scales)

    @cached_property
    def _carries(self) -> Array:
        """How far the final value moves with a surprise of 1 on each rung: in f, and in the noise."""
        carry, faded = np.zeros((2, self.prior.rungs))
        carry[-1] = 1
        for r in range(self.prior.rungs - 1, 0, -1):
            *_, trust, momentum, regress = self._rungs[r].coefficients
            carry[r - 1] += trust * carry[r]
            faded[r - 1] = regress * carry[r]
            if r > 1:
                carry[r - 2 : r] += momentum * carry[r] * np.array([-1, 1])
        return np.column_stack([carry, carry + faded])


def fit_ladder(prior: LadderPrior, curves: Curves, start: Array) -> Array:
    """A few steps toward the most probable θ. The next fit goes on from there."""
    flukes = Ladder(prior, start, curves).flukes

    def theta(offsets: Array) -> Array:
        return prior.centre + prior.root @ np.clip(offsets, -_FARTHEST, _FARTHEST)

    def objective(offsets: Array) -> tuple[float, Array]:
        value, gradient = Ladder(prior, theta(offsets), curves, flukes).log_likelihood()
        return float(0.5 * offsets @ offsets - value), offsets - gradient @ prior.root

    offsets = np.linalg.solve(prior.root, start - prior.centre)
    return theta(fmin_l_bfgs_b(objective, offsets, maxfun=_FIT_STEPS, maxiter=_FIT_STEPS)[0])


def _basis(hints: Array, values: Array, flukes: Array, rung: int) -> Array:
    basis = np.zeros((len(values), 5))
    basis[:, 0], basis[:, 1] = 1, hints
    if rung > 0:
        basis[:, 2], basis[:, 4] = values[:, rung - 1], flukes[:, rung - 1]
    if rung > 1:
        basis[:, 3] = values[:, rung - 1] - values[:, rung - 2]
    return basis
