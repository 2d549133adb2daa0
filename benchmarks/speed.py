"""The standard workloads against their targets, recorded R figures, and Python peers run side by side."""

import runpy
from functools import partial

import numpy as np
import peers
from common import (
    RECORDED_YARDSTICK,
    cpu_seconds,
    many_subjects,
    outside,
    peak_megabytes,
    show,
    warp_cases,
    yardstick,
)

import frechet_warp as fw

inputs = runpy.run_path(str(outside() / "workloads.py"))
quantiles = fw.Wasserstein(inputs["PROBS"])
targets = inputs["X_OUT"]
mortality = dict(np.load(outside() / "data/mortality/chen_mueller_female_quantiles_1983_2013.npz"))
cases = list(warp_cases())


def regression(space, bandwidth, data):
    return lambda: fw.LocalFrechet(space, bandwidth).fit(*data).predict(targets)


def resampling():
    model = fw.LocalFrechet(quantiles).fit(*inputs["wasserstein"](1000))
    return lambda: fw.bootstrap(model, 999, n_jobs=1).band(targets)


pairwise = fw.PairwiseWarping(fw.Wasserstein(), 5, 0, None, n_jobs=1)
template = fw.TemplateWarping(fw.Wasserstein(), n_jobs=1)
# Name, job, target in seconds, and the fastest recorded peer.
WORKLOADS = [
    (
        "1,000 distributions",
        regression(quantiles, 0.05, inputs["wasserstein"](1000)),
        0.003,
        "fastfrechet (R)",
        0.009,
    ),
    (
        "200 distributions, CV",
        regression(quantiles, "cv", inputs["wasserstein"](200)),
        0.04,
        "pyfrechet",
        0.49,
    ),
    (
        "400 correlation matrices",
        regression(fw.Correlation(), 0.05, inputs["correlation"]()),
        0.005,
        "pyfrechet",
        0.017,
    ),
    (
        "400 correlation matrices, CV",
        regression(fw.Correlation(), "cv", inputs["correlation"]()),
        0.15,
        "frechet (R)",
        92,
    ),
    ("500 directions", regression(fw.Sphere(), 0.1, inputs["sphere"]()), 0.02, "pyfrechet", 0.057),
    (
        "mortality, pairwise",
        partial(pairwise.fit, mortality["year"], mortality["quantiles"]),
        0.09,
        "OPW (R)",
        9.3,
    ),
    (
        "nine cases, template",
        lambda: [model.fit(case["t"], case["y"]) for _, case, model in cases],
        1.0,
        "tslearn",
        2.0,
    ),
    (
        "200,000 distributions, CV",
        regression(quantiles, "cv", inputs["wasserstein"](200_000)),
        8,
        None,
        np.nan,
    ),
    ("10,000 subjects, template", partial(template.fit, *many_subjects(10_000)), 30, None, np.nan),
    ("999 resamples of 1,000 distributions", resampling(), 1.0, None, np.nan),
]

scale = yardstick() / RECORDED_YARDSTICK
print(
    f"A 1000 x 1000 product takes {scale * RECORDED_YARDSTICK:.4f} s; recorded figures are scaled by {scale:.2f}."
)
rows = []
for name, job, target, peer, recorded in WORKLOADS:
    seconds = cpu_seconds(job)
    rows.append(
        {
            "Workload": name,
            "CPU s": seconds,
            "Target": target * scale,
            "Peak MB": peak_megabytes(job),
            "Fastest recorded peer": peer,
            "Times faster": recorded * scale / seconds,
        }
    )
show(rows)

rows = []
for name, peer, ours, theirs in peers.contests(inputs, cases):
    our_seconds = cpu_seconds(ours)
    their_seconds = cpu_seconds(theirs)
    rows.append(
        {
            "Job": name,
            "Peer": peer,
            "Ours, CPU s": our_seconds,
            "Peer, CPU s": their_seconds,
            "Times faster": their_seconds / our_seconds,
        }
    )
show(rows)
