import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

from meshtune.models.fit import Prior, fit, fit_warped, log_posterior, sample, subset
from meshtune.models.gp import GP, Hyperparameters
from meshtune.models.kernels import matern52, squared_exponential
from meshtune.models.slice import slice_sweep
from meshtune.models.warp import Warp

seeds = st.integers(0, 2**32)
kernels = st.sampled_from([matern52, squared_exponential])


def random_gp(rng, kernel, count, width):
    hyper = Hyperparameters(
        rng.uniform(0.2, 2, width), rng.uniform(0.3, 3), 10 ** rng.uniform(-3, -1), rng.normal(), kernel
    )
    x = rng.random((count, width))
    return GP(
        hyper, x, np.sin(4 * x).sum(axis=1) + 0.05 * rng.normal(size=count), rng.uniform(0, 0.01, count)
    )


def differences(function, at, step=1e-6):
    return np.array([(function(at + d) - function(at - d)) / (2 * step) for d in step * np.eye(len(at))])


@settings(max_examples=40)
@given(seeds, kernels, st.integers(1, 40), st.integers(1, 6))
def test_posterior_and_likelihood_match_scikit_learn(seed, kernel, count, width):
    rng = np.random.default_rng(seed)
    gp, queries = random_gp(rng, kernel, count, width), rng.random((7, width))
    hyper = gp.hyper
    shape = Matern(hyper.lengths, nu=2.5) if kernel is matern52 else RBF(hyper.lengths)
    theirs = GaussianProcessRegressor(
        ConstantKernel(hyper.amplitude) * shape + WhiteKernel(hyper.noise), alpha=gp.noise, optimizer=None
    ).fit(gp.x, gp.y - hyper.mean)
    mean, covariance = theirs.predict(queries, return_cov=True)
    covariance -= hyper.noise * np.eye(len(queries))
    likelihood, gradient = theirs.log_marginal_likelihood(theirs.kernel_.theta, eval_gradient=True)

    close = {"abs": 1e-8, "rel": 0}
    assert gp.predict(queries).mean == pytest.approx(mean + hyper.mean, **close)
    assert gp.predict(queries).deviation == pytest.approx(np.sqrt(covariance.diagonal()), **close)
    assert gp.covariance(queries) == pytest.approx(covariance, **close)
    assert gp.fitted == pytest.approx(theirs.predict(gp.x) + hyper.mean, **close)
    assert gp.log_likelihood == pytest.approx(likelihood, **close)
    assert gp.likelihood_gradient()[[width, *range(width), width + 1]] == pytest.approx(gradient, **close)


@settings(max_examples=20)
@given(seeds, kernels)
def test_gradient_of_the_log_posterior_matches_finite_differences(seed, kernel):
    rng = np.random.default_rng(seed)
    data, prior = random_gp(rng, kernel, 15, 4), Prior(np.array([0, 1, 1, 2]), 3, kernel)
    theta = prior.start + 0.5 * rng.normal(size=len(prior.start))

    def posterior(theta):
        return log_posterior(prior, theta, GP(prior.hyperparameters(theta), data.x, data.y, data.noise))

    assert posterior(theta)[1] == pytest.approx(
        differences(lambda t: posterior(t)[0], theta), rel=1e-5, abs=1e-5
    )


@given(seeds, st.floats(-6, 4))
def test_the_warp_inverts_and_knows_its_derivatives(seed, log_bend):
    rng = np.random.default_rng(seed)
    losses, pull = np.exp(rng.normal(size=12)), rng.normal(size=12)
    warp = Warp(losses, np.exp(log_bend))
    others = np.append(losses, losses.min() - 1)

    def objective(log_bend):
        warp = Warp(losses, np.exp(log_bend[0]))
        return pull @ warp.values + warp.log_jacobian

    assert (warp.values.mean(), warp.values.std()) == pytest.approx((0, 1))
    assert warp.inverse(warp(others)) == pytest.approx(others)
    slopes = (warp(losses + 1e-7) - warp.values) / 1e-7
    assert warp.log_jacobian == pytest.approx(np.log(slopes).sum(), abs=1e-3)
    assert warp.bend_gradient(pull) == pytest.approx(
        differences(objective, np.array([log_bend]))[0], abs=1e-5
    )


def test_the_fitted_warp_is_a_logarithm_only_where_losses_call_for_one():
    rng = np.random.default_rng(0)
    x, prior = rng.random((40, 2)), Prior(np.arange(2), 2)
    smooth = np.sin(4 * x[:, 0]) + x[:, 1]
    for losses in (smooth, 10 ** (2 * smooth)):
        values = Warp(losses, fit_warped(prior, x, losses)[1]).values
        assert np.corrcoef(values, smooth)[0, 1] > 0.98


def test_an_astronomical_loss_leaves_the_others_apart():
    values = Warp(np.array([0.1, 0.2, 0.3, 0.4, 1e300])).values
    assert np.diff(values).min() > 0.04


def test_the_fit_finds_the_noise_and_the_feature_that_does_not_matter():
    rng = np.random.default_rng(0)
    x, prior = rng.random((120, 2)), Prior(np.arange(2), 2)
    exact = np.sin(6 * x[:, 0])
    noisy = prior.hyperparameters(fit(prior, x, exact + 0.2 * rng.normal(size=120)))
    assert noisy.noise**0.5 == pytest.approx(0.2, rel=0.2)
    assert noisy.lengths[1] > 5 * noisy.lengths[0]
    assert prior.hyperparameters(fit(prior, x, exact)).noise < 1e-6


def test_repeated_points_without_noise_still_factor():
    gp = GP(Hyperparameters(np.ones(1), noise=0), np.zeros((5, 1)), np.ones(5))
    assert gp.predict(np.zeros((1, 1))).mean == pytest.approx(1)


def test_slice_samples_follow_a_known_distribution():
    rng, bounds = np.random.default_rng(0), np.array([[0, np.inf], [-1, 4]])
    chain = [np.ones(2)]
    for _ in range(3_000):
        chain.append(slice_sweep(lambda v: 2 * np.log(v[0]) - v[0] - v[1] ** 2 / 2, chain[-1], bounds, rng))
    gamma, normal = np.array(chain[::3]).T
    assert stats.kstest(gamma, stats.gamma(3).cdf).pvalue > 0.01
    assert stats.kstest(normal, stats.truncnorm(-1, 4).cdf).pvalue > 0.01


def test_samples_of_the_noise_narrow_around_the_truth_as_data_grow():
    rng, prior, spreads = np.random.default_rng(0), Prior(np.arange(1), 1), []
    for count in (10, 100):
        x = rng.random((count, 1))
        y = np.sin(6 * x[:, 0]) + 0.3 * rng.normal(size=count)
        log_noise = np.array(sample(prior, x, y, fit(prior, x, y), 30, rng))[:, -2]
        spreads.append(log_noise.std())
    assert np.exp(log_noise.mean() / 2) == pytest.approx(0.3, rel=0.2)
    assert spreads[1] < spreads[0] / 2


def test_a_subset_keeps_the_best_and_spans_the_rest():
    x = np.random.default_rng(0).random((1_000, 2))
    losses = np.abs(x - 0.3).sum(axis=1)
    rows = subset(x, losses, 100)
    assert len(set(rows)) == 100
    assert set(np.argsort(losses)[:25]) <= set(rows)
    assert losses[rows].max() > 1.2


def test_leaving_a_point_out_matches_a_model_without_it():
    gp = random_gp(np.random.default_rng(0), matern52, 12, 2)
    without = GP(gp.hyper, gp.x[1:], gp.y[1:], gp.noise[1:]).predict(gp.x[:1])
    mean, variance = gp.left_out()
    assert mean[0] == pytest.approx(without.mean[0])
    assert variance[0] == pytest.approx(without.deviation[0] ** 2 + gp.hyper.noise + gp.noise[0])
