"""Quadratic models of several outputs at once: an objective, then constraints that hold at 0 or below.

Shapes: m points, n dimensions, k outputs.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from meshtune.space import Array


def coefficients(n: int) -> int:
    """How many points determine a quadratic."""
    return (n + 1) * (n + 2) // 2


@dataclass(frozen=True, eq=False)
class Quadratic:
    constant: Array
    """(k,)"""
    gradient: Array
    """(k, n), at the origin."""
    hessian: Array
    """(k, n, n)"""

    @classmethod
    def fit(cls, points: Array, values: Array, weights: Array | None = None) -> Quadratic:
        """Regression if the points determine a quadratic, else the interpolant with the least curvature.

        The points should lie within about 1 of the origin.
        """
        m, n = points.shape
        linear = np.hstack([np.ones((m, 1)), points])
        if m > coefficients(n):
            rows, columns = np.triu_indices(n)
            design = np.hstack([linear, points[:, rows] * points[:, columns]])
            weight = np.ones((m, 1)) if weights is None else weights[:, None]
            solution = _solve(design * weight, values * weight)
            upper = np.zeros((values.shape[1], n, n))
            upper[:, rows, columns] = solution[n + 1 :].T
            return cls(solution[0], solution[1 : n + 1].T, upper + upper.transpose(0, 2, 1))
        # The Hessian of least Frobenius norm is a weighted sum of the points' outer products.
        system = np.block([[(points @ points.T) ** 2 / 2, linear], [linear.T, np.zeros((n + 1, n + 1))]])
        solution = _solve(system, np.vstack([values, np.zeros((n + 1, values.shape[1]))]))
        hessian = (points.T * solution[:m].T[:, None, :]) @ points
        return cls(solution[m], solution[m + 1 :].T, hessian)

    @classmethod
    def around(cls, points: Array, values: Array) -> Quadratic:
        """A fit that is closest near the origin. It takes more than n points at any scale, nearest first."""
        distance = np.linalg.norm(points, axis=1) + 1e-100
        weights = 1 / (1 + (distance / distance[points.shape[1]]) ** 4)
        scale = distance[-1]
        fitted = cls.fit(points / scale, values - values[0], weights)
        # The nearest point is as a rule the origin, whose values are known better than any fit.
        return cls(values[0], fitted.gradient / scale, fitted.hessian / scale**2)

    def __call__(self, points: Array) -> Array:
        """(m, n) to (m, k)."""
        curvature = ((points @ self.hessian) * points).sum(axis=2).T
        return np.asarray(self.constant + points @ self.gradient.T + curvature / 2)

    def jacobian(self, point: Array) -> Array:
        return np.asarray(self.gradient + self.hessian @ point)

    def minimise(self, low: Array, high: Array) -> Array:
        """A local minimum in a box, from the origin, that keeps to the constraints if it can."""
        scale = np.abs(self.gradient).sum(axis=1) + np.abs(self.hessian).sum(axis=(1, 2)) + 1e-300
        constraints = {
            "type": "ineq",
            "fun": lambda x: -self(x[None])[0, 1:] / scale[1:],
            "jac": lambda x: -self.jacobian(x)[1:] / scale[1:, None],
        }
        constrained = len(scale) > 1
        found = optimize.minimize(  # type: ignore[call-overload]
            lambda x: (self(x[None])[0, 0] - self.constant[0]) / scale[0],
            np.clip(0.0, low, high),
            jac=lambda x: self.jacobian(x)[0] / scale[0],
            bounds=optimize.Bounds(low, high),
            method="SLSQP" if constrained else "L-BFGS-B",
            constraints=[constraints] if constrained else (),
            tol=1e-12,
            options={"maxiter": 50},
        )
        return np.asarray(np.clip(np.nan_to_num(found.x), low, high))


def _solve(matrix: Array, values: Array) -> Array:
    """Least squares of least norm: poll points often lie in a subspace."""
    return np.asarray(linalg.lstsq(matrix, values, cond=1e-12, lapack_driver="gelsy")[0], dtype=float)
