"""Simulated data with a known truth, and experiments that measure rates of convergence."""

from .experiments import fit_slopes, plot_rates, run_experiment, sup_error
from .generators import Scenario, correlations, directions, distributions, perturbation_bias, random_warps

__all__ = [
    "Scenario",
    "correlations",
    "directions",
    "distributions",
    "fit_slopes",
    "perturbation_bias",
    "plot_rates",
    "random_warps",
    "run_experiment",
    "sup_error",
]
