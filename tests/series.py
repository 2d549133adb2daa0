"""Simulated series whose design, shape and noise are all drawn at random. The benchmark against mgcv uses them too."""

import numpy as np
from scipy.signal import lfilter


def trend(rng, t):
    """A random smooth curve with a standard deviation of one."""
    centres, heights = rng.uniform(-0.2, 1.2, 4), rng.normal(size=4)
    curve = np.exp(-(((t[:, None] - centres) / rng.uniform(0.15, 0.5, 4)) ** 2)) @ heights + rng.normal() * t
    return curve / curve.std()


def season(rng, t):
    phase = 2 * np.pi * (t * len(t) / rng.uniform(7, len(t) / 5) + rng.uniform())
    curve = np.sin(phase) + rng.uniform(0, 0.6) * np.sin(2 * phase + rng.uniform(0, 6))
    return curve / curve.std()


def jumps(rng, t):
    places = np.quantile(t, rng.choice(np.arange(0.15, 0.9, 0.14), rng.integers(1, 4), replace=False))
    return (t[:, None] > places) @ (rng.choice([-1, 1], len(places)) * rng.uniform(2, 3.5, len(places)))


def peaks(rng, t):
    places = np.quantile(t, rng.uniform(0.1, 0.9, rng.integers(1, 3)))
    return 3.5 * np.exp(-(((t[:, None] - places) * len(t) / rng.uniform(3, 9)) ** 2)).sum(axis=1)


def chirp(rng, t):
    return 1.4 * np.cos(2 * np.pi * len(t) / rng.uniform(25, 45) * t**2)


PARTS = {
    "a trend alone": [],
    "a season": [season],
    "jumps": [jumps],
    "peaks": [peaks],
    "a chirp": [chirp],
    "a season, jumps and peaks": [season, jumps, peaks],
}


def errors(rng, n):
    """Of variance one: white, AR(1), ARMA, heavy-tailed, skewed, or shrinking."""
    white = rng.normal(size=n + 50)
    laws = [
        lambda: white,
        lambda: lfilter([1], [1, -rng.uniform(0.2, 0.7)], white),
        lambda: lfilter([1, 0.6], [1, -0.3], white),
        lambda: rng.standard_t(5, n + 50),
        lambda: rng.gamma(2, size=n + 50) - 2,
        lambda: white * np.linspace(3, 1, n + 50),
    ]
    drawn = laws[rng.integers(len(laws))]()[50:]
    return drawn / np.sqrt(np.mean(drawn**2))


def series(family, rng):
    """Times, values and the true mean: 100 to 500 rows, evenly spaced, jittered, or with a third missing."""
    n = rng.integers(100, 500)
    designs = [np.arange(n), np.arange(n) + rng.uniform(size=n), np.sort(rng.permutation(3 * n // 2)[:n])]
    x = designs[rng.integers(3)]
    t = (x - x[0]) / np.ptp(x)
    size = rng.uniform(0.15, 0.6)
    truth = trend(rng, t) + sum(2 * size * part(rng, t) for part in PARTS[family])
    return t, truth + size * errors(rng, n), truth
