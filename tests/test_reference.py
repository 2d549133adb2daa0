"""Exact answers computed independently from the definitions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import frechet_warp as fw

KERNELS = {"gauss": "gaussian", "epan": "epanechnikov"}
CASES = {
    "wass": "local_gauss local_epan local_monotone_gauss local_monotone_epan local_bounds local_lower "
    "local_uneven_probs local_2d global global_bounds",
    "corr": "local local_not_psd",
    "cov": "local_frobenius local_frobenius_not_psd local_power local_power_not_psd local_cholesky "
    "local_log_euclidean_large local_log_euclidean_peer_bug local_log_cholesky",
    "sphere": "local_gauss local_epan local_high_dim",
    "network": "local local_binding",
}


def space_of(kind, case):
    if kind == "wass":
        return fw.Wasserstein(
            case["probs"], *(float(case[end]) if end in case else None for end in ("lower", "upper"))
        )
    if kind == "cov":
        return fw.Covariance("log_euclidean" if case.get("alpha") == 0 else str(case["metric"]))
    return {"corr": fw.Correlation, "sphere": fw.Sphere, "network": fw.Laplacian}[kind]()


@pytest.mark.filterwarnings("ignore:.*far outside the data")  # the global cases extrapolate on purpose
@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in CASES for name in CASES[kind].split()])
def test_regression(outside, kind, name):
    case = dict(np.load(outside / "reference" / f"{kind}_{name}.npz"))
    space = space_of(kind, case)
    if "bandwidth" in case:
        model = fw.LocalFrechet(space, case["bandwidth"], KERNELS[str(case["kernel"])])
    else:
        model = fw.GlobalFrechet(space)
    exact = case.get("exact_trapezoid", case["exact"])
    assert_allclose(model.fit(case["x"], case["y"]).predict(case["x_out"]), exact, rtol=0, atol=1e-9)
    assert_allclose(space.mean(case["y"], case["weights"]), exact, rtol=0, atol=1e-9)


def test_mean_and_variance(outside):
    plain, weighted = (
        np.load(outside / "reference" / f"wass_{name}.npz") for name in ("mean_variance", "weighted_mean")
    )
    space = fw.Wasserstein(plain["probs"])
    assert_allclose(space.mean(plain["y"]), plain["exact"], rtol=0, atol=1e-9)
    assert_allclose(space.variance(plain["y"]), plain["exact_variance"], rtol=0, atol=1e-9)
    assert_allclose(space.mean(weighted["y"], weighted["weights"]), weighted["exact"], rtol=0, atol=1e-9)
