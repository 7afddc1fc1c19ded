"""Data with units or masks, names that the noise also uses, and the noise's default priors."""

import numpy as np
import pint
import pytest
import xarray
from astropy.table import Column, MaskedColumn, Table
from astropy.utils.masked import Masked
from scipy import stats

import bayeskit as bk
from bayeskit.errors import InputError
from tests.fitting.cases import DECAY, LINE, NOISE, U, X, decay, fit_decay, line

Y = decay(X, 20, 3) + 0.5 * NOISE
HIDDEN = np.arange(40) == 5
LABELLED = {
    "astropy": lambda values, unit: Column(values, unit=unit),
    "xarray": lambda values, unit: xarray.DataArray(values, attrs={"units": unit}),
}


@pytest.mark.parametrize("which", ["x", "y", "errors"])
def test_a_pint_quantity_is_refused(which):
    given = {"x": X, "y": Y, "errors": np.full(40, 0.5)}
    given[which] = pint.Quantity(given[which], "mV")
    with pytest.raises(InputError, match="without units"):
        bk.fit(decay, priors=DECAY, **given)


@pytest.mark.parametrize("labelled", LABELLED.values(), ids=LABELLED)
def test_labelled_units_must_agree(labelled):
    t, y, errors = labelled(X, "s"), labelled(Y, "V"), labelled(np.full(40, 0.5), "V")
    fit = bk.fit(decay, t, y, priors=DECAY, errors=errors)
    assert fit.log_evidence == fit_decay().log_evidence
    with pytest.raises(InputError, match="errors in V, got mV"):
        bk.fit(decay, t, y, priors=DECAY, errors=labelled(np.full(40, 500.0), "mV"))
    with pytest.raises(InputError, match="x_errors in s, got ms"):
        bk.fit(decay, t, y, priors=DECAY, x_errors=labelled(np.full(40, 10.0), "ms"))
    fit.save("fit")
    with pytest.raises(InputError, match="new x in s, got ms"):
        bk.load("fit", model=decay).predict(labelled([1000.0], "ms"))


@pytest.mark.parametrize("which", ["x", "y", "errors"])
def test_astropys_masks_count_as_numpys_do(which):
    given = {"x": X, "y": Y, "errors": np.full(40, 0.5)}
    given[which] = Masked(given[which], HIDDEN)
    with pytest.raises(InputError, match=rf"{which}\[5\] = nan"):
        bk.fit(decay, priors=DECAY, **given)


def test_a_masked_cell_of_a_table_matters_only_if_the_model_uses_it():
    table = Table({"t": X, "holed": MaskedColumn(X, mask=HIDDEN)})
    fit = bk.fit(lambda x, **p: decay(x["t"], **p), table, Y, priors=DECAY, errors=0.5)
    assert fit.predict().median == pytest.approx(fit_decay().predict().median, abs=0.02)
    with pytest.raises(InputError, match="finite"):
        bk.fit(lambda x, **p: decay(x["holed"], **p), table, Y, priors=DECAY, errors=0.5)


def test_no_seed_gives_fresh_draws_of_the_same_posterior():
    one, other = fit_decay(rng=None), fit_decay(rng=None)
    assert one.log_evidence != other.log_evidence
    assert one.log_evidence == pytest.approx(other.log_evidence, abs=0.1)


@pytest.mark.parametrize(
    "name", ["scatter", "noise_sd", "noise_fraction", "noise_dof", "correlated_sd", "x_mean"]
)
def test_a_models_parameter_is_not_noise_whatever_its_name(name):
    options = (
        {"errors": 0.1, "x_errors": 0.01, "x_was_set": True}
        if name == "x_mean"
        else {"errors": 0.1}
    )
    model, y = eval(f"lambda x, slope, {name}: slope * x + {name}"), line(X, 2, 3) + 0.1 * NOISE
    odd = bk.fit(model, X, y, priors={"slope": LINE["slope"], name: LINE["intercept"]}, **options)
    plain = bk.fit(line, X, y, priors=LINE, **options)
    assert odd.log_evidence == pytest.approx(plain.log_evidence, abs=0.02)
    bands = [np.ravel(each.predict([5], noise=True)) for each in (odd, plain)]
    assert bands[0] == pytest.approx(bands[1], abs=0.01)


def test_a_derived_quantity_is_not_noise_whatever_its_name():
    fit = fit_decay()
    more = fit.derive(scatter=lambda tau: 10 * tau, noise_dof=lambda tau: tau / 3)
    assert np.array_equal(more.predict([1], noise=True), fit.predict([1], noise=True))


WIDE = dict.fromkeys(LINE, stats.norm(0, 10))


@pytest.mark.parametrize(
    ("x", "y", "options", "name"),
    [
        ([1, 2], [2.3, 4.1], {}, "noise_sd"),
        ([1, 2], [2.3, 4.1], {"noise": "student-t"}, "noise_sd"),
        ([1, 2], [2.3, 4.1], {"noise": "proportional"}, "noise_fraction"),
        ([1, 2], [2.3, 4.1], {"errors": 0.1, "scatter": True}, "scatter"),
        (X, line(X, 2.1, 0.7), {}, "noise_sd"),
        (X, line(X, 2.1, 0.7), {"noise": "proportional"}, "noise_fraction"),
    ],
)
def test_too_few_or_exact_data_leave_the_noise_to_its_default_prior(x, y, options, name):
    fit = bk.fit(line, x, y, priors=WIDE, **options)
    assert fit.converged and not fit.ok and f"The default prior of {name}" in fit.verdict
    assert f"a prior of your own for {name}" in fit.verdict


def test_a_prior_of_ones_own_for_the_noise_is_no_failure():
    assert bk.fit(line, [1, 2], [2.3, 4.1], priors=WIDE | {"noise_sd": U(0.1, 0.1)}).ok


@pytest.mark.parametrize(
    "options", [{}, {"noise": "correlated", "errors": 2e-4}], ids=["fitted", "correlated"]
)
def test_pulse_times_are_as_precise_as_their_noise(options):
    turns = np.arange(200.0)
    times = 1337.3 * turns + np.random.default_rng(2).normal(0, 2e-4, 200)
    priors = {"slope": U(1e3, 1e3), "intercept": U(-1, 2)}
    fit = bk.fit(line, turns, times, priors=priors, **options)
    error = 2e-4 / np.linalg.norm(turns - turns.mean())
    assert fit.ok and fit.draws["slope"].std() == pytest.approx(error, rel=0.15)


@pytest.mark.parametrize(("noise", "size"), [("gaussian", 9e-14), ("proportional", 1e-9)])
def test_noise_is_found_down_to_near_rounding_error(noise, size):
    y = decay(X, 1, 3) + size * NOISE * (decay(X, 1, 3) if noise == "proportional" else 1)
    fit = fit_decay(y, errors=None, noise=noise)
    found = np.median(fit.draws["noise_sd" if noise == "gaussian" else "noise_fraction"])
    assert fit.ok and found / size == pytest.approx(NOISE.std(), rel=0.1)


def test_a_size_that_other_noise_drowns_keeps_its_default_prior():
    fit = fit_decay(noise="correlated")
    low = 1e-6 * Y.std()
    assert fit.ok and fit.draws["correlated_sd"].min() < 1.1 * low
    assert f"from {low:.4g} to" in fit.priors["correlated_sd"].prior
