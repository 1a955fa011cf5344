"""Proposes where a Gaussian process expects the most from one more trial."""

from __future__ import annotations

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.stats import qmc

from meshtune.models import acquisition as acq
from meshtune.models.feasibility import constraint_model, failure_model, holds, succeeds
from meshtune.models.features import Features
from meshtune.models.fit import Prior, fit, fit_warped, sample
from meshtune.models.gp import GP, one_thread
from meshtune.models.kernels import matern52, squared_exponential
from meshtune.models.warp import Warp
from meshtune.search.base import Move, Start, draw_new, generator, is_new
from meshtune.search.bayes.evidence import MAX_ROWS, Evidence, gather
from meshtune.search.maximise import Maximiser
from meshtune.space import Array, Space
from meshtune.spec.bayes import Bayes
from meshtune.spec.history import History

_KERNELS = {"matern52": matern52, "squared-exponential": squared_exponential}
_ANCHORS = 5
_PI_MARGIN = 0.05  # Without one, the surest improvement is an imperceptible step from the best point.
_NO_NOISE = 1e-8


class BayesSearch:
    """Fits its models afresh for each proposal, so a continued study proposes what it would have anyway."""

    def __init__(self, space: Space, history: History) -> None:
        settings = history.spec.search
        assert isinstance(settings, Bayes)
        self.space, self.history, self.settings = space, history, settings
        self.features = Features(space)
        groups = self.features.groups
        self._prior = partial(
            Prior,
            np.append(groups, groups.max(initial=-1) + 1),
            self.features.dimension,
            _KERNELS[settings.kernel],
        )
        self._initial = settings.initial_points or min(2 * self.features.dimension + 2, 10)

    def propose(self) -> Move:
        history, rng = self.history, generator(self.history)
        evidence = gather(self.features, history).thinned()
        started = history.count // history.spec.replicates + len(history.prior)
        if started < self._initial or len(set(evidence.scored.losses)) < 2:
            return self._explore(rng)
        with one_thread():
            acquisition, anchors = self._acquisition(evidence, rng)
            found = Maximiser(self.features, history)(acq.holding(acquisition, [0]), anchors, rng)
        return Start(found[0], "model") if found else draw_new(self.space, history, rng)

    def _explore(self, rng: np.random.Generator) -> Move:
        sobol = qmc.Sobol(len(self.space), rng=self.history.spec.seed)
        index = len(self.history.trials) // self.history.spec.replicates
        params = self.space.decode((sobol.fast_forward(index) if index else sobol).random()[0])
        if is_new(self.space, self.history, params):
            return Start(params, "sobol")
        return draw_new(self.space, self.history, rng)

    def _acquisition(self, evidence: Evidence, rng: np.random.Generator) -> tuple[acq.Acquisition, Array]:
        """The worth of a trial, and the points around which it is likely to peak."""
        pending, scored = self._pending(), evidence.scored
        factors, hopeful = self._feasibility(evidence, pending)
        models = self._objective_models(scored, rng)
        normals = rng.standard_normal((len(pending), self.settings.fantasies))
        # Only the study's own results are there to be beaten.
        rivals = scored.x[scored.feasible & scored.own]
        barren = evidence.x[np.isinf(evidence.losses)]
        parts = []
        for gp in models:
            if len(barren):  # Trying again where a trial failed will not show the objective either.
                gp = gp.given(barren, gp.predict(barren).mean)
            if len(pending):
                gp = gp.fantasise(pending, normals)
            parts.append(self._improvement(gp, np.vstack([rivals, pending[hopeful]])))
        if self.settings.acquisition == "ei-per-second" and evidence.own.any():
            factors.append(self._per_second(evidence[evidence.own]))
        ranked = np.lexsort((models[0].fitted, ~scored.feasible))
        return acq.product([acq.average(parts), *factors]), scored.points[ranked[:_ANCHORS]]

    def _pending(self) -> Array:
        points = [self.space.encode(trial.params) for trial in self.history.running[-MAX_ROWS:]]
        x = self.features(np.reshape(points, (len(points), len(self.space))))
        return np.column_stack([x, np.zeros(len(x))])

    def _objective_models(self, scored: Evidence, rng: np.random.Generator) -> list[GP]:
        prior = self._prior() if self.settings.noise else self._prior(max_noise=_NO_NOISE)
        theta, bend = fit_warped(prior, scored.x, scored.losses)
        values = Warp(scored.losses, bend).values
        thetas = [theta]
        if self.settings.hyperparameters == "slice":
            thetas = sample(prior, scored.x, values, theta, self.settings.samples, rng)
        return [GP(prior.hyperparameters(theta), scored.x, values) for theta in thetas]

    def _improvement(self, gp: GP, rivals: Array) -> acq.Acquisition:
        # The lowest posterior mean, since the lowest score is partly luck. Without one, anything is a gain.
        best = gp.predict(rivals).mean.min(axis=0) if len(rivals) else gp.y.max() + 3
        match self.settings.acquisition:
            case "pi":
                return acq.improvement(gp, best - _PI_MARGIN, acq.log_pi)
            case "lcb":
                return acq.improvement(gp, best, partial(acq.log_lcb, kappa=self.settings.kappa))
        return acq.improvement(gp, best)

    def _feasibility(
        self, evidence: Evidence, pending: Array
    ) -> tuple[list[acq.Acquisition], NDArray[np.bool_]]:
        """The chances that a trial succeeds and keeps each constraint, and the pending trials that should."""
        models = [
            (constraint_model(self._prior(), evidence.x[known], excess[known]), holds)
            for excess in evidence.excess.T
            if (excess[known := np.isfinite(excess)] > 0).any()
        ]
        if evidence.failed.any():
            models.append((failure_model(self._prior(), evidence.x, evidence.failed), succeeds))
        factors, hopeful = [], np.ones(len(pending), dtype=bool)
        for model, chance in models:
            if len(pending):
                expected = model.predict(pending).mean
                model = model.given(pending[expected > 0], expected[expected > 0])  # One such try is enough.
                hopeful &= expected <= 0
            factors.append(chance(model))
        return factors, hopeful

    def _per_second(self, own: Evidence) -> acq.Acquisition:
        logs = np.log([max(result.trial.seconds, 1e-3) for result in own.results])
        logs -= logs.mean()
        prior = self._prior()
        return acq.per_cost(GP(prior.hyperparameters(fit(prior, own.x, logs)), own.x, logs))
