"""How often each statement at the 5% level is wrong, on designs, spaces and estimators that are drawn at random."""

import importlib
import sys

import pandas as pd
from common import show
from joblib import Parallel, delayed

nulls = importlib.import_module("nulls")
DATA_SETS = int(sys.argv[1]) if len(sys.argv) > 1 else 130
rows = []
for name, study in nulls.STUDIES.items():
    errors = Parallel(-1)(delayed(nulls.errors_in)(study, seed) for seed in range(DATA_SETS))
    rates = pd.DataFrame(errors, dtype=float).mean()
    rows.append({"Design": name} | {statement: f"{100 * rate:.1f}" for statement, rate in rates.items()})
show(rows)
