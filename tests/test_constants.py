"""Leads of real populations depend neither on the constants of template warping, nor on any one population."""

import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import frechet_warp as fw

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::frechet_warp.FrechetWarning")]

PAGE = Path(__file__).parent.parent / "nbs/warping/template/00_model.ipynb"
CONSTANTS = re.findall(r"\| `([A-Z_]+)` \|", PAGE.read_text(encoding="utf-8"))


@cache
def mortality(outside):
    table = pd.read_csv(outside / "data/mortality/hmd_period_life_tables.csv.gz")
    table = table[(table.sex == "male") & table.year.between(1960, 2017)]
    table = table[table.groupby("code").year.transform("nunique") == 58]
    return fw.age_at_death(table.drop(columns=["country", "sex"]).rename(columns={"code": "population"}))


@pytest.fixture(params=["ages", "mortality"])
def populations(request):
    return (
        fw.load_population_ages(36)
        if request.param == "ages"
        else mortality(request.getfixturevalue("outside"))
    )


def fitted(populations):
    return fw.TemplateWarping(fw.Wasserstein(lower=0)).fit(populations)


@pytest.mark.parametrize("name", CONSTANTS)
def test_halving_or_doubling_a_constant_keeps_each_lead_in_its_interval(populations, name, monkeypatch):
    limits = fitted(populations).lead_interval()
    modules = [
        module
        for path, module in sys.modules.items()
        if ".warping.template." in path and name in vars(module)
    ]
    value = getattr(modules[0], name)
    for factor in (0.5, 2):
        for module in modules:
            monkeypatch.setattr(module, name, value * factor)
        leads = fitted(populations).lead_
        assert ((limits.lower < leads) & (leads < limits.upper)).all()


def test_leaving_one_out_only_moves_the_origin_and_the_unit_of_the_other_leads(populations):
    everyone = fitted(populations).summary().lead
    for name in everyone.sort_values().index[[0, 1, len(everyone) // 2, -2, -1]]:
        others = fitted(populations.drop(name)).summary().lead
        line = np.polyfit(everyone[others.index], others, 1)
        assert line[0] == pytest.approx(1, abs=0.1)
        assert abs(others - np.polyval(line, everyone[others.index])).max() < 0.05 * everyone.std()
