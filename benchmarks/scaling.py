"""Growth with the data, use of two cores, and the cost of starting up."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from common import cpu_seconds, many_subjects, peak_megabytes, show

import frechet_warp as fw


def regression(scenario, n):
    data = scenario.sample(n, np.random.default_rng(0))
    return lambda: fw.LocalFrechet(scenario.space).fit(*data).predict(np.linspace(0, 1, 100))


def warping(n):
    return partial(fw.TemplateWarping(fw.Wasserstein(), n_jobs=1).fit, *many_subjects(n))


rows = []
for name, make, sizes in [
    (
        "CV fit, distributions",
        partial(regression, fw.theory.distributions()),
        [50, 500, 5000, 50_000, 500_000],
    ),
    ("CV fit, directions", partial(regression, fw.theory.directions()), [50, 500, 5000, 50_000, 500_000]),
    ("template warping", warping, [10, 100, 1000, 10_000]),
]:
    costs = np.array([(cpu_seconds(job, 1), peak_megabytes(job)) for job in map(make, sizes)])
    for small, (time_ratio, memory_ratio) in zip(sizes, costs[1:] / costs[:-1]):
        rows.append(
            {
                "Job": name,
                "From": f"{small:,}",
                "To": f"{10 * small:,}",
                "Time, times": time_ratio,
                "Memory, times": memory_ratio,
            }
        )
show(rows)


def wall_seconds(n_jobs, data):
    start = time.perf_counter()
    fw.PairwiseWarping(fw.Wasserstein(), n_jobs=n_jobs).fit(*data)
    return time.perf_counter() - start


one, two = (min(wall_seconds(n_jobs, many_subjects(400)) for _ in range(2)) for n_jobs in (1, 2))
print(f"\nPairwise, 400 subjects: {one:.1f} s on one core, {two:.1f} s on two; ratio {one / two:.2f}")

START = """
import time
marks = [time.perf_counter()]
import frechet_warp as fw
marks.append(time.perf_counter())
fw.LocalFrechet(fw.Euclidean()).fit(range(9), [0, 1, 3, 2, 4, 6, 5, 7, 9]).predict([4])
marks.append(time.perf_counter())
for estimator in fw.PairwiseWarping, fw.TemplateWarping:
    estimator(fw.Euclidean()).fit(range(5), [[0, 1, 2, 3, 4], [0, 2, 3, 3.5, 4]])
marks.append(time.perf_counter())
seconds = (after - before for before, after in zip(marks, marks[1:]))
print("import {:.2f} s, first regression {:.2f} s, first warpings {:.2f} s".format(*seconds))
"""
with tempfile.TemporaryDirectory() as cache:
    for label in ("New installation", "Later runs"):
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        print(
            f"{label}:",
            subprocess.check_output([sys.executable, "-c", START], env=environment, text=True),
            end="",
        )
