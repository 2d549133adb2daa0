"""How often each test rejects at 5%: a true null (its size), and a real effect (its power)."""

import sys

from common import designs, replicates, show

DATA_SETS = int(sys.argv[1]) if len(sys.argv) > 1 else 120
rows = []
for name, question in designs.QUESTIONS.items():
    row = {"Test and data": name}
    for kind in designs.OBJECTS:
        size = replicates(designs.rejects, (question, kind, 0), DATA_SETS).mean().item()
        power = replicates(designs.rejects, (question, kind, 1), DATA_SETS // 4).mean().item()
        row[kind.capitalize()] = f"{size:.1%}; {power:.0%}"
    rows.append(row)
show(rows)
