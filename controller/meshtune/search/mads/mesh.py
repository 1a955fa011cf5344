"""The granular, anisotropic mesh of Audet, Le Digabel and Tribes (2019), on the unit cube.

Each axis has a frame size, which bounds a poll step, and a mesh size, of which every step is a multiple.
Frame sizes climb the ladder ..., 0.5, 1, 2, 5, 10, ..., on which rung 0 is 1.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshtune.space import Array, Axis, Space

Indices = NDArray[np.intp]

_MANTISSAS = np.array([1.0, 2.0, 5.0])
_LOWEST_RUNG = -45
_ANISOTROPY = 0.1


@dataclass(frozen=True, eq=False)
class Mesh:
    """Immutable. `rungs` is all that changes, so `mesh.at(mesh.rungs.tolist())` restores one from JSON."""

    grain: Array
    """The distance between neighbouring values of each axis; 0 for a continuum."""
    initial: Indices
    rungs: Indices

    @classmethod
    def of(cls, space: Space, frame: float = 0.1) -> Mesh:
        """The mesh whose frame is about this share of each axis."""
        grain = np.array([_grain(axis) for axis in space.axes])
        size = frame / np.where(grain > 0, grain, 1)
        exponent = np.floor(np.log10(size) + 1e-9)
        rungs = (3 * exponent + np.searchsorted([1.5, 3.5, 7.5], size / 10**exponent)).astype(np.intp)
        rungs = np.where(grain > 0, np.maximum(rungs, 0), rungs)
        return cls(grain, rungs, rungs)

    def at(self, rungs: Any) -> Mesh:
        return replace(self, rungs=np.asarray(rungs, dtype=np.intp))

    @cached_property
    def frame(self) -> Array:
        return np.asarray(self._unit * _MANTISSAS[self.rungs % 3] * 10.0 ** (self.rungs // 3))

    @cached_property
    def size(self) -> Array:
        """It shrinks faster than the frame, so that poll directions grow dense."""
        exponent = self.rungs // 3
        size = 10.0 ** (exponent - np.abs(exponent - self.initial // 3))
        return np.asarray(self._unit * np.where(self.grain > 0, np.maximum(size, 1), size))

    def refined(self, axes: Indices) -> Mesh:
        """After a failed iteration: one rung down on each axis that was polled."""
        rungs = self.rungs.copy()
        rungs[axes] -= 1
        return self.at(np.maximum(rungs, np.where(self.grain > 0, 0, _LOWEST_RUNG)))

    def enlarged(self, step: Array) -> Mesh:
        """After a success: one rung up on the axes that took part in the step. NaN marks inactive ones."""
        grows = np.abs(step) > _ANISOTROPY * self.frame
        real = (self.grain == 0) & ~np.isnan(step)
        if real.any():
            # An axis that never takes part would otherwise fall behind for good.
            ratio = self.frame / self.size
            grows |= real & (self.rungs // 3 < self.initial // 3) & (ratio > ratio[real].min() ** 2)
        return self.at(self.rungs + (grows & (self.frame < 0.4)))

    def finest(self, axes: Indices, min_frame: float) -> bool:
        """Whether none of these axes has a smaller frame that is worth polling."""
        return bool(np.where(self.grain > 0, self.rungs == 0, self.frame <= min_frame)[axes].all())

    def project(self, steps: Array, axes: Indices, finer: int = 1) -> Array:
        """The nearest steps on the mesh, or on one with `finer` times as many points to a continuum."""
        size = np.where(self.grain > 0, self.size, self.size / finer)[axes]
        return np.asarray(size * np.rint(steps / size))

    @property
    def _unit(self) -> Array:
        return np.where(self.grain > 0, self.grain, 1.0)


def _grain(axis: Axis) -> float:
    """On a log scale, the values lie closest at the top."""
    if axis.levels < 2:
        return float(axis.levels)
    return max(float(axis.at_level(axis.levels - 1) - axis.at_level(axis.levels - 2)), 1e-15)
