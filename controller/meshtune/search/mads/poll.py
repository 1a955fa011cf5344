"""The poll: orthogonal directions on the mesh, and the points that they lead to.

`axes` are the indices of the polled axes, and a step has one coordinate for each of them.
"""

from __future__ import annotations

import numpy as np

from meshtune.search.mads.mesh import Indices, Mesh
from meshtune.space import Array, Space

_REDRAWS = 10
_CLOSINGS = 50


def polled_axes(space: Space, point: Array) -> Indices:
    """The axes along which a point can move. Categories and lengths are left to the extended poll."""
    ordered = [not (axis.nominal or axis.counts or axis.levels == 1) for axis in space.axes]
    return np.flatnonzero(ordered & ~np.isnan(point))


def basis(mesh: Mesh, axes: Indices, rng: np.random.Generator) -> Array:
    """n independent steps to the edge of the frame, as rows. With their negatives, they are the 2n poll."""
    frame, identity = mesh.frame[axes], np.eye(len(axes))
    for _ in range(_REDRAWS if len(axes) else 0):
        v = rng.normal(size=len(axes))
        householder = identity - 2 * np.outer(v, v) / (v @ v)
        steps = mesh.project(frame * householder / np.abs(householder).max(axis=1, keepdims=True), axes)
        if np.linalg.matrix_rank(steps / frame) == len(axes):  # A coarse mesh can round two into one.
            return steps
    return identity * frame


def closings(steps: Array, mesh: Mesh, axes: Indices, rng: np.random.Generator) -> Array:
    """Steps that each complete n independent ones to a positive spanning set: the n+1 poll.

    The first is their negated sum. The others lie elsewhere in the opposite cone, for a model to pick from.
    """
    frame = mesh.frame[axes]
    others = -rng.exponential(size=(_CLOSINGS, len(steps))) @ steps
    others = mesh.project(others / np.abs(others / frame).max(axis=1, keepdims=True), axes)
    weights = np.linalg.solve((steps / frame).T, (others / frame).T)
    return np.vstack([-steps.sum(axis=0), others[(weights < -1e-9).all(axis=0)]])


def reach(space: Space, mesh: Mesh, centre: Array, axes: Indices, steps: Array) -> Array:
    """The point at the end of each step, clipped to the bounds."""
    points = np.tile(centre, (len(steps), 1))
    points[:, axes] = np.clip(centre[axes] + steps, 0, 1)
    for i, step in zip(axes, steps.T, strict=True):
        if (axis := space.axes[i]).levels:
            # At the low end of a log scale, the next value can lie beyond the frame.
            here, there = axis.level(centre[i]), axis.level(points[:, i])
            stuck = (there == here) & (np.abs(step) > mesh.frame[i] / 2)
            points[:, i] = axis.at_level(np.clip(there + stuck * np.sign(step), 0, axis.levels - 1))
    return points


def angles(steps: Array, heading: Array) -> Array:
    """Sorts steps by their angle to the last successful one: lowest for the most alike."""
    return np.asarray(-(steps @ heading) / np.maximum(np.linalg.norm(steps, axis=1), 1e-300))
