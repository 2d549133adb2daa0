"""The error of estimated warps, against an oracle and the peers: on nine fixed cases, then on fresh ones."""

from itertools import product

import numpy as np
import pandas as pd
from common import outside, show, warp_cases
from joblib import Parallel, delayed
from scipy.interpolate import CubicSpline
from scipy.optimize import least_squares
from scipy.stats import beta, gmean

import frechet_warp as fw

GRID = np.linspace(0, 1, 101)


def error(fit, warps):
    return np.sqrt(
        np.mean((np.array([np.interp(GRID, fit.grid_, warp) for warp in fit.warps_]) - warps) ** 2)
    )


recorded = pd.read_csv(outside() / "warp_cases/peers.csv", index_col=["case", "peer"]).rmse
rows = []
for name, case, model in warp_cases():
    fits = {"Template": model, "Pairwise": fw.PairwiseWarping(model.space)}
    errors = {label: error(fit.fit(case["t"], case["y"]), case["warps"]) for label, fit in fits.items()}
    errors["Best peer"] = recorded[name].drop("oracle").min()
    rows.append(
        {"Case": name.replace("_", " ")}
        | {label: value / recorded[name, "oracle"] for label, value in errors.items()}
    )
show([*rows, {"Case": "geometric mean", **pd.DataFrame(rows).drop(columns="Case").apply(gmean)}])

# Laws of warps. None is the family that the estimator fits.
LAWS = {
    "sine series": lambda rng: fw.theory.random_warps(1, GRID, rng, 0.9)[0],
    "beta distribution functions": lambda rng: (
        (GRID + beta.cdf(GRID, *np.exp(rng.uniform(-0.1, 0.7, 2)))) / 2
    ),
    "piecewise linear": lambda rng: np.interp(
        GRID, np.linspace(0, 1, 5), np.r_[0, rng.dirichlet(np.full(4, 12)).cumsum()]
    ),
    "exponential": lambda rng: np.expm1((rate := rng.normal(0, 0.8)) * GRID) / np.expm1(rate),
    "one local delay": lambda rng: (
        GRID + rng.uniform(-0.08, 0.08) * np.exp(-(((GRID - rng.uniform(0.35, 0.65)) / 0.13) ** 2))
    ),
}


def inverted(warps):
    return np.array([np.interp(GRID, np.maximum.accumulate(warp), GRID) for warp in warps])


def oracle_error(template, noise, t, y, warps, law_of_clocks):
    """Least squares that knows the template and the noise, and starts at the truth.

    It also knows the mean and covariance of the true clocks (the inverse warps), or else of the warps.
    """
    known = inverted(warps) if law_of_clocks else warps
    scores, sizes, shapes = np.linalg.svd(known - known.mean(axis=0), full_matrices=False)

    def curve(a):
        return known.mean(axis=0) + (a * sizes[:12] / np.sqrt(len(y))) @ shapes[:12]

    def residuals(a, points):
        clock = curve(a) if law_of_clocks else inverted([curve(a)])[0]
        return np.r_[(points - template(np.interp(t, GRID, clock))).ravel() / noise, a]

    starts = np.sqrt(len(y)) * scores[:, :12]
    found = np.array(
        [curve(least_squares(residuals, a, args=(points,), ftol=1e-5).x) for a, points in zip(starts, y)]
    )
    return np.sqrt(np.mean(((inverted(found) if law_of_clocks else found) - warps) ** 2))


def fresh_case(law, dimension, knots, noise, seed):
    """Our error over each oracle's, for a template through `knots` random values."""
    rng = np.random.default_rng([seed, dimension, knots])
    t = np.linspace(0, 1, 60)
    template = CubicSpline(np.linspace(0, 1, knots), rng.normal(size=(knots, dimension)))
    warps = np.array([LAWS[law](rng) for _ in range(30)])
    warps = np.array([np.interp(GRID, warps.mean(axis=0), warp) for warp in warps])
    y = template([np.interp(t, warp, GRID) for warp in warps]) + noise * rng.normal(
        size=(30, len(t), dimension)
    )
    ours = error(fw.TemplateWarping(fw.Euclidean(), n_jobs=1).fit(t, y), warps)
    return [
        ours / oracle_error(template, noise, t, y, warps, law_of_clocks) for law_of_clocks in (True, False)
    ]


settings = list(product([1, 4], [6, 14], [0.1, 0.4], range(3)))
rows = []
for law in LAWS:
    same, stronger = np.transpose(Parallel(-1)(delayed(fresh_case)(law, *setting) for setting in settings))
    rows.append(
        {
            "Law of the warps": law,
            "Template": gmean(same),
            "Worst of 24": max(same),
            "Against the stronger oracle": gmean(stronger),
        }
    )
show(rows)
