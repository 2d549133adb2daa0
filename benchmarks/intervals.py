"""How often nominal 95% bands and intervals cover, with default settings and unequal variances."""

import sys
import warnings
from functools import partial

import numpy as np
from common import show

import frechet_warp as fw

DATA_SETS = int(sys.argv[1]) if len(sys.argv) > 1 else 500
MAKERS = [fw.theory.distributions, fw.theory.correlations, fw.theory.directions]


def regression_trial(scenario, n, rng):
    warnings.simplefilter("ignore", fw.FrechetWarning)
    t, y = scenario.sample(n, rng)
    model = fw.LocalFrechet(scenario.space).fit(t, y)
    grid = np.linspace(t.min(), t.max(), 41)
    functional = scenario.functional
    boot = fw.bootstrap(model, random_state=rng, n_jobs=1)
    truth = scenario.truth(grid)
    band = boot.functional_band(functional, grid)
    lower, upper = boot.minimum_interval(functional)
    return {
        "Balls": (scenario.space.distance(model.predict(grid), truth) <= boot.band(grid)).all(),
        "Functional band": ((band.lower <= functional(truth)) & (functional(truth) <= band.upper)).all(),
        "Minimum": lower <= 0.75 <= upper,
        "width": upper - lower,
        "location": fw.locate_minimum(model, functional).location,
    }


def warping_trial(scenario, n, rng):
    warnings.simplefilter("ignore", fw.FrechetWarning)
    t, y, warps = scenario.warped_sample(n, 50, rng)
    mean = warps.mean(axis=0)
    leads = np.trapezoid(mean - warps, mean)
    covered = {}  # on the sample's average clock
    for estimator in (fw.TemplateWarping, fw.PairwiseWarping):
        limits = estimator(scenario.space, n_jobs=1).fit(t, y).lead_interval()
        covered[estimator.__name__] = np.mean((limits.lower <= leads) & (leads <= limits.upper))
    return covered


def outcomes(trial, scenario, size, count):
    results = fw.theory.run_experiment(partial(trial, scenario), [size], count, random_state=size)
    return results.astype({"error": float}).pivot(index="replicate", columns="quantity", values="error")


def noise(t):
    return 0.2 + 0.4 * t


rows = []
for make in MAKERS:
    for n in (200, 1000):
        found = outcomes(regression_trial, make(noise), n, DATA_SETS)
        shares = {name: f"{found[name].mean():.1%}" for name in ("Balls", "Functional band", "Minimum")}
        rows.append(
            {
                "Space": make.__name__,
                "n": f"{n:,}",
                **shares,
                "Relative width": found.width.mean() / np.ptp(found.location.quantile([0.025, 0.975])),
            }
        )
show(rows)
show(
    [
        {
            "Space": make.__name__,
            **outcomes(warping_trial, make(noise), 20, DATA_SETS // 5).mean().map("{:.1%}".format),
        }
        for make in MAKERS
    ]
)
