"""Proposes where a Gaussian process expects the most from one more trial."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshtune.models import acquisition as acq
from meshtune.models.feasibility import constraint_model, failure_model, holds, succeeds
from meshtune.models.features import Features
from meshtune.models.fit import Prior, fit, fit_warped, sample
from meshtune.models.gp import GP, one_thread
from meshtune.models.kernels import matern52, squared_exponential
from meshtune.models.warp import Warp
from meshtune.search.base import Move, Start, draw_new, generator, last_note
from meshtune.search.bayes.evidence import MAX_ROWS, Evidence, gather
from meshtune.search.maximise import Chooser, Maximiser
from meshtune.search.sobol import SobolSearch
from meshtune.space import Array, Space
from meshtune.spec.bayes import Bayes
from meshtune.spec.history import History
from meshtune.spec.records import TrialRecord

_KERNELS = {"matern52": matern52, "squared-exponential": squared_exponential}
_ANCHORS = 5
_PI_MARGIN = 0.05  # Without one, the surest improvement is an imperceptible step from the best point.
_NO_NOISE = 1e-8
_REAL_NOISE = 1e-3  # Less is more likely the model's misfit, which a closer look does resolve.
_REFIT_GROWTH = 1.1


class BayesSearch:
    """The last fit is kept in a trial's notes, so a continued study proposes what it would have anyway."""

    def __init__(self, space: Space, history: History, settings: Bayes | None = None) -> None:
        chosen = settings or history.spec.search
        assert isinstance(chosen, Bayes)
        self.space, self.history, self.settings = space, history, chosen
        self.features = Features(space)
        self.maximiser = Maximiser(self.features, history)
        groups = np.append(self.features.groups, self.features.groups.max(initial=-1) + 1)
        self.prior = Prior(groups, self.features.dimension, _KERNELS[chosen.kernel])
        self._objective_prior = self.prior if chosen.noise else replace(self.prior, max_noise=_NO_NOISE)
        self.design = SobolSearch(space, history)
        self._initial = chosen.initial_points or min(2 * self.features.dimension + 2, 10)
        self._points: dict[TrialRecord, Array] = {}

    def propose(self, choose: Chooser | None = None) -> Move:
        """With `choose`, the acquisition ranks other candidates than the whole space, such as a poll."""
        history, rng = self.history, generator(self.history)
        evidence = gather(self.features, history, self._points).thinned()
        scored = evidence.scored
        started = history.count // history.spec.replicates + len(history.prior)
        if started < self._initial or len(set(scored.losses)) < 2:
            return self.design.propose()
        with one_thread():
            models, notes = self._objective_models(scored, rng)
            acquisition = acq.holding(self._acquisition(models, evidence, rng), [0])
            anchors = scored.points[np.lexsort((models[0].fitted, ~scored.feasible))[:_ANCHORS]]
            found = (choose or self.maximiser)(acquisition, anchors, rng)
        return Start(found[0], "model", notes) if found else draw_new(self.space, history, rng)

    def _objective_models(
        self, scored: Evidence, rng: np.random.Generator
    ) -> tuple[list[GP], dict[str, Any]]:
        """One for each sample of the hyperparameters, and the notes to keep if these were fitted anew."""
        prior, notes = self._objective_prior, {}
        count = sum(result.loss < math.inf for result in self.history.results)
        last = last_note(self.history, "gp", None)
        if not last or count > _REFIT_GROWTH * last["results"]:
            theta, bend = fit_warped(prior, scored.x, scored.losses)
            notes["gp"] = last = {"results": count, "theta": theta.round(3).tolist(), "bend": bend}
        thetas, values = [np.array(last["theta"])], Warp(scored.losses, last["bend"]).values
        if self.settings.hyperparameters == "slice":
            thetas = sample(prior, scored.x, values, thetas[0], self.settings.samples, rng)
        return [GP(prior.hyperparameters(theta), scored.x, values) for theta in thetas], notes

    def _acquisition(self, models: list[GP], evidence: Evidence, rng: np.random.Generator) -> acq.Acquisition:
        pending = self._pending()
        factors, hopeful = chances(self.prior, evidence, pending)
        normals = rng.standard_normal((len(pending), self.settings.fantasies))
        # Only the study's own results are there to be beaten.
        rivals = np.vstack([evidence.x[evidence.feasible & evidence.own], pending[hopeful]])
        barren = evidence.x[np.isinf(evidence.losses)]
        parts = []
        for gp in models:
            if len(barren):  # Trying again where a trial failed will not show the objective either.
                gp = gp.given(barren, gp.predict(barren).mean)
            parts.append(self._improvement(gp.fantasise(pending, normals) if len(pending) else gp, rivals))
        if self.settings.acquisition == "ei-per-second" and evidence.own.any():
            factors.append(self._per_second(evidence[evidence.own]))
        return acq.product([acq.average(parts), *factors])

    def _pending(self) -> Array:
        points = [self.space.encode(trial.params) for trial in self.history.running[-MAX_ROWS:]]
        x = self.features(np.reshape(points, (len(points), len(self.space))))
        return np.column_stack([x, np.zeros(len(x))])

    def _improvement(self, gp: GP, rivals: Array) -> acq.Acquisition:
        # The lowest posterior mean, since the lowest score is partly luck. Without one, anything is a gain.
        best = gp.predict(rivals).mean.min(axis=0) if len(rivals) else gp.y.max() + 3
        match self.settings.acquisition:
            case "pi":
                return acq.improvement(gp, best - _PI_MARGIN, acq.log_pi)
            case "lcb":
                return acq.improvement(gp, best, partial(acq.log_lcb, kappa=self.settings.kappa))
        noisy = gp.hyper.noise > _REAL_NOISE
        return acq.improvement(
            gp, best, acq.despite_noise(acq.log_ei, gp.hyper.noise) if noisy else acq.log_ei
        )

    def _per_second(self, own: Evidence) -> acq.Acquisition:
        logs = np.log([max(result.trial.seconds, 1e-3) for result in own.results])
        logs -= logs.mean()
        return acq.per_cost(GP(self.prior.hyperparameters(fit(self.prior, own.x, logs)), own.x, logs))


def chances(
    prior: Prior, evidence: Evidence, pending: Array
) -> tuple[list[acq.Acquisition], NDArray[np.bool_]]:
    """That a trial succeeds and that it keeps each constraint; and which pending trials are expected to."""
    models = [
        (constraint_model(prior, evidence.x[known], excess[known]), holds)
        for excess in evidence.excess.T
        if (excess[known := np.isfinite(excess)] > 0).any()
    ]
    if evidence.failed.any():
        models.append((failure_model(prior, evidence.x, evidence.failed), succeeds))
    factors, hopeful = [], np.ones(len(pending), dtype=bool)
    for model, chance in models:
        if len(pending):
            expected = model.predict(pending).mean
            model = model.given(pending[expected > 0], expected[expected > 0])  # One such try is enough.
            hopeful &= expected <= 0
        factors.append(chance(model))
    return factors, hopeful
