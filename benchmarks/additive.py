"""Accuracy, coverage and time on random series, beside R's mgcv if `Rscript` is on the PATH."""

import importlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import cpu_seconds, show

import frechet_warp as fw

simulated = importlib.import_module("series")
COUNT = int(sys.argv[1]) if len(sys.argv) > 1 else 25
LINE = fw.Euclidean()


def ours(x, y, truth):
    """The errors of both estimators, whether the additive fit's band holds the truth, and its CPU time."""
    additive = fw.AdditiveFrechet(LINE)
    seconds = cpu_seconds(lambda: additive.fit(x, y), 0)
    band = fw.bootstrap(additive, n_jobs=1).functional_band(float, x)
    return {
        "additive": np.sqrt(np.mean((band.estimate - truth) ** 2)),
        "local": np.sqrt(np.mean((fw.LocalFrechet(LINE).fit(x, y).predict(x) - truth) ** 2)),
        "covers": ((band.lower <= truth) & (truth <= band.upper)).all(),
        "seconds": seconds,
    }


def mgcv(cases):
    """The root mean square error and the CPU time of each of mgcv's models, with a row for each case."""
    table = pd.concat(
        pd.DataFrame({"series": k, "x": x, "y": y, "truth": f}) for k, (x, y, f) in enumerate(cases)
    )
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "series.csv"), Path(folder, "fits.csv")
        table.to_csv(given, index=False)
        subprocess.run(["Rscript", Path(__file__).with_name("mgcv.R"), given, found], check=True)
        fits = pd.read_csv(found)
    means = fits.assign(error=fits.error**2).groupby(["series", "model"]).mean().unstack()
    return np.sqrt(means.error), means.seconds


def geometric_mean(values):
    return np.exp(np.log(values).mean())


has_r = shutil.which("Rscript") is not None
if not has_r:
    print("Rscript was not found, so mgcv is left out.")
rows = []
for number, family in enumerate(simulated.PARTS):
    cases = [simulated.series(family, np.random.default_rng([number, seed])) for seed in range(COUNT)]
    found = pd.DataFrame([ours(*case) for case in cases])
    row = {"The mean has": family, "LocalFrechet": geometric_mean(found.local / found.additive)}
    times = {"Our CPU s": found.seconds.mean()}
    if has_r:
        errors, seconds = mgcv(cases)
        row |= {f"mgcv {name}": geometric_mean(errors[name] / found.additive) for name in errors}
        times |= {f"{name} CPU s": seconds[name].mean() for name in seconds}
    rows.append(row | {"Our band covers": f"{found.covers.mean():.0%}"} | times)
show(rows)
