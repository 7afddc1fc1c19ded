import re
from functools import partial
from types import SimpleNamespace

import emcee
import numpy as np
import pytest

import bayeskit as bk
from bayeskit.course import falling
from bayeskit.diagnostics import summary
from tests.samples import assert_posterior, normal, refused, verdict

QUICK = {"walkers": 32, "steps": 700, "rng": 1}


def unit_normal(theta):
    return -0.5 * np.sum(theta**2, axis=-1)


def unit_box(theta):
    return np.where(((theta > 0) & (theta < 1)).all(axis=-1), 0.0, -np.inf)


def two_modes(theta):
    return unit_normal(np.abs(theta) - 20)


def own_run():
    sampler = emcee.EnsembleSampler(8, 2, unit_normal)
    sampler.run_mcmc(normal(8, 2), 30)
    return sampler


@pytest.mark.parametrize("start", [{"v_t": 10, "g": 10}, {"v_t": 60, "g": 25}])
def test_falling_body_matches_quadrature_from_a_good_or_a_poor_guess(start):
    report = summary(bk.run_emcee(falling.log_posterior, start, rng=1))
    v_t, g, density = falling.grid_posterior()
    for name, values in {"v_t": v_t[:, None], "g": g}.items():
        exact = np.sum(values * density) / density.sum()
        assert abs(report[name]["mean"] - exact) < 5 * report[name]["mcse"]
    assert report.ok


def test_own_run_is_transposed_and_copied():
    sampler = own_run()
    draws = bk.from_emcee(sampler, names=["a", "b"])
    np.testing.assert_array_equal(draws["b"], sampler.get_chain()[..., 1].T)
    assert draws["b"].shape == (8, 30)
    assert not np.shares_memory(draws["b"], sampler.get_chain())


def test_bad_arguments_to_from_emcee():
    with refused("discard=40"):
        bk.from_emcee(own_run(), names=["a", "b"], discard=40)
    with refused("2 different names"):
        bk.from_emcee(own_run(), names=["a"])
    with refused("has run"):
        bk.from_emcee(normal(30, 8, 2), names=["a", "b"])


def test_global_seed_is_neither_used_nor_changed():
    runs = []
    for seed in (1, 2):
        np.random.seed(seed)  # noqa: NPY002
        runs.append(bk.run_emcee(unit_normal, {"x": 0}, **QUICK)["x"])
        assert np.random.rand() == np.random.RandomState(seed).rand()  # noqa: NPY002
    np.testing.assert_array_equal(*runs)


def test_a_walker_outside_the_prior_is_named():
    start = np.tile(np.linspace(0.1, 0.9, 16), (2, 1))
    start[1, 5] = 99
    with refused("walker 5 of ensemble 1"):
        bk.run_emcee(unit_box, {"x": start}, rng=1)


def test_a_stuck_walker_of_an_own_run_reaches_the_verdict():
    start = np.linspace(0.1, 0.9, 16)[:, None]
    start[5] = 99
    sampler = emcee.EnsembleSampler(16, 1, unit_box)
    with np.errstate(invalid="ignore"):
        sampler.run_mcmc(start, 100)
    assert "move: 5." in " ".join(summary(bk.from_emcee(sampler, names=["x"])).verdict.split())


def test_a_guess_at_the_edge_of_the_prior_works():
    draws = bk.run_emcee(unit_box, {"x": 1e-9, "y": 0.999}, **QUICK)
    assert [draws["x"].mean(), draws["y"].mean()] == pytest.approx([0.5, 0.5], abs=0.03)


def test_ensembles_in_different_modes_have_not_converged():
    report = summary(bk.run_emcee(two_modes, {"x": [-20, 20]}, **QUICK))
    assert report["x"]["rhat"] == pytest.approx(1.83, abs=0.02)
    assert "modes" in report.verdict and not report.ok
    single = summary(bk.run_emcee(two_modes, {"x": 20}, ensembles=1, **QUICK))
    assert "single ensemble cannot rule out" in " ".join(single.verdict.split())


def test_many_walkers_that_have_hardly_moved_do_not_pass():
    start = {"x": normal(2, 192), "y": normal(2, 192)[:, ::-1]}
    assert not summary(bk.run_emcee(unit_normal, start, steps=100, discard=0, rng=1)).ok


def test_extreme_scales_and_guesses_of_zero():
    centre, sd = (
        np.array([1.6e-19, 1e21, 0, 0, 2460000.5]),
        np.array([1e-21, 1e19, 1e-19, 1e21, 0.01]),
    )
    start = dict(zip("abcde", centre, strict=True))
    draws = bk.run_emcee(lambda x: unit_normal((x - centre) / sd), start, rng=1, walkers=64)
    scaled = (np.column_stack(list(draws.pooled().values())) - centre) / sd
    np.testing.assert_allclose([scaled.mean(axis=0), scaled.std(axis=0) - 1], 0, atol=0.08)


def test_a_function_of_one_position_needs_saying():
    def one_at_a_time(theta):
        a, b = theta
        return -0.5 * (a**2 + b**2)

    with refused("vectorize=False"):
        bk.run_emcee(one_at_a_time, {"a": 0, "b": 0}, **QUICK)
    draws = bk.run_emcee(one_at_a_time, {"a": 0, "b": 0}, vectorize=False, **QUICK)
    assert draws["a"].std() == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize(
    ("function", "detail"),
    [
        (lambda x: -np.sum(x**2), "axis=-1"),
        (lambda x: unit_normal(x) - np.sum(x**2), "depend on the others"),
        (lambda x: np.full(len(x), np.nan), "nan"),
        (lambda x: np.zeros(len(x)), "proper prior"),
    ],
)
def test_faulty_log_posteriors_are_refused(function, detail):
    with refused(detail):
        bk.run_emcee(function, {"x": 0}, **QUICK)


@pytest.mark.parametrize(
    "change", [{"discard": 5000}, {"rng": "1"}, {"steps": 1e3}, {"walkers": 1}, {"ensembles": 0}]
)
def test_bad_settings_are_refused(change):
    with refused():
        bk.run_emcee(unit_normal, {"x": 0}, **QUICK | change)


def test_one_guess_on_the_weaker_of_two_lines_is_not_passed_without_a_caveat():
    x = np.linspace(0, 100, 200)

    def line(centre):
        return np.exp(-0.5 * (x - centre) ** 2)

    def log_posterior(theta):
        return unit_normal((5 * line(20) + 3 * line(70) - 4 * line(theta)) / 0.3)

    text = verdict(bk.run_emcee(log_posterior, {"centre": 70}, rng=1))
    assert "only the neighbourhood of the guess" in text and "bk.fit" in text
    assert "edge" not in text


@pytest.mark.parametrize(("guess", "side"), [(0.05, "lower"), (6.23, "upper")])
def test_draws_piled_against_an_edge_are_noticed(guess, side):
    def log_posterior(theta):
        phi, other = theta.T
        return np.where((phi >= 0) & (phi < 2 * np.pi), 100 * np.cos(phi) - other**2, -np.inf)

    draws = bk.run_emcee(log_posterior, {"phi": guess, "other": 0}, rng=1)
    assert f"edge of the prior ({side} for phi)" in verdict(draws)


def test_placed_walkers_stay_in_a_broad_mode_and_the_verdict_sees_two():
    def log_posterior(theta):
        return np.logaddexp(unit_normal(theta - 20), unit_normal(theta / 1e-4) - 3 * np.log(1e-4))

    start = normal(3, 2, 32)
    start = np.where(np.arange(32) < 20, 1e-4 * start, 20 + start)
    draws = bk.run_emcee(log_posterior, dict(zip("xyz", start, strict=True)), rng=1)
    assert (draws["x"][:, -1] > 10).sum() == 24
    assert "several modes" in verdict(draws) and not summary(draws).ok


def test_fifteen_dimensions_need_no_settings():
    draws = bk.run_emcee(unit_normal, {f"x{i}": 0 for i in range(15)}, rng=1)
    assert_posterior(draws, "x7", 0, 1)


def test_five_points_with_an_unknown_noise_need_no_settings():
    x, y = np.arange(-2.0, 3), np.array([2.1, 3.9, 6.2, 7.8, 10.1])

    def log_posterior(theta):
        slope, level, log_sd = theta.T[..., None]
        inside = np.abs(log_sd[:, 0]) < 7
        fit = unit_normal((y - slope * x - level) / np.exp(log_sd.clip(-7, 7))) - 5 * log_sd[:, 0]
        return np.where(inside, fit, -np.inf)

    draws = bk.run_emcee(log_posterior, {"slope": 2, "level": 6, "log_sd": -1}, rng=1)
    assert summary(draws).ok, verdict(draws)
    assert bk.interval(draws["slope"]) == pytest.approx((1.8494, 2.1306), abs=0.006)  # Student's t.


def banana(theta):
    return -0.5 * theta[:, 0] ** 2 - 0.5 * ((theta[:, 1] - theta[:, 0] ** 2) / 0.15) ** 2


def test_a_slow_run_goes_on_unless_its_length_was_given():
    draws = bk.run_emcee(banana, {"x": 0, "y": 0}, rng=1, walkers=64)
    assert draws.thin > 1 and draws.shape == (128, 1000)
    assert_posterior(draws, "y", 1, np.hypot(2**0.5, 0.15))
    short = bk.run_emcee(banana, {"x": 0, "y": 0}, rng=1, walkers=64, steps=500)
    assert short.shape == (128, 300) and not summary(short).ok


def test_a_short_run_says_how_many_steps_it_needs():
    run = partial(bk.run_emcee, banana, {"x": 0, "y": 0}, rng=1, walkers=64)
    advice = re.search(r"steps=(\d+), discard=(\d+)", verdict(run(steps=1200)))
    assert summary(run(steps=int(advice[1]), discard=int(advice[2]))).ok


def test_walkers_that_run_off_along_a_ridge_do_not_pass():
    def log_posterior(theta):
        return unit_normal(np.c_[theta[:, 0], theta[:, 1] + theta[:, 2]])

    draws = bk.run_emcee(log_posterior, {"slope": 0, "a": 0, "c": 0}, rng=1)
    assert "only a combination of a, c" in verdict(draws) and not summary(draws).ok


def test_a_derived_quantity_of_a_healthy_run_passes():
    draws = bk.run_emcee(falling.log_posterior, {"v_t": 10, "g": 10}, rng=1)
    v_t, g, density = falling.grid_posterior()
    exact = np.sum(g / v_t[:, None] * density) / density.sum()
    assert_posterior(draws.derive(ratio=lambda g, v_t: g / v_t), "ratio", exact)


def test_the_error_of_a_mean_allows_for_walkers_that_move_together():
    x = normal(64, 2000) + np.repeat(np.random.default_rng(1).normal(size=(2, 2000)), 32, axis=0)
    runs = [
        SimpleNamespace(iteration=2000, get_chain=lambda c=c: c.T[..., None])
        for c in (x[:32], x[32:])
    ]
    exact = np.sqrt((1 + 1 / 32) / 4000)
    assert summary(bk.from_emcee(runs, names=["x"]))["x"]["mcse"] == pytest.approx(exact, rel=0.1)
