"""Small tables, and what a model would learn from them."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from core.tables.apply.building import build_cases
from core.tables.loading import read_table
from core.tables.plan.suggestion import suggest_plan

SHARED = Path(__file__).resolve().parents[4] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public data sets are not beside the checkout")


def clinic(count=60, seed=0):
    """A header and rows. Each answer depends a little on the diagnosis."""
    rng = random.Random(seed)
    rows = [["age", "température", "fever", "cough", "grade", "diagnosis"]]
    for place in range(count):
        kind = (0, 0, 0, 1, 1, 2)[place % 6]
        rows.append(
            [
                "" if place % 10 == 3 else str(rng.randint(18, 60) + 10 * kind),
                f"{rng.uniform(36, 38.5) + kind / 2:.1f}",
                "" if place % 7 == 2 else "yes" if rng.random() < 0.3 + kind / 4 else "no",
                rng.choice(["None", "Mild", "Severe"]),
                str(rng.randint(0, 3)),
                ("Flu", "None", "Ménière, left")[kind],
            ]
        )
    return rows


def with_column(rows, name, cells):
    """`cells` is a list, or a function of a row's place and the row."""
    cells = [cells(place, row) for place, row in enumerate(rows[1:])] if callable(cells) else cells
    return [[cell, *row] for cell, row in zip([name, *cells], rows, strict=True)]


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **({"lineterminator": "\n"} | dialect)).writerows(rows)
    return text.getvalue()


def write(folder, content, name="cases.csv"):
    path = folder / name
    if name.endswith(".xlsx") and isinstance(content, list):
        book = openpyxl.Workbook()
        for row in content:
            book.active.append(row)
        book.save(path)
    else:
        content = csv_text(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def planned(folder, content, target="diagnosis", name="cases.csv"):
    table = read_table(write(folder, content, name))
    return table, suggest_plan(table, target)


def entry_for(folder, cells, name="x", count=60):
    """The entry for one more column of the clinic's table. A list of cells is repeated to fill it."""
    if not callable(cells):
        cells = random.Random(0).sample([str(cells[place % len(cells)]) for place in range(count)], count)
    return planned(folder, with_column(clinic(count), name, cells))[1].entries[0]


def essence(table, plan):
    """Everything that training sees, apart from letter case."""
    cases = build_cases(table, plan)
    questions = {
        question.id.lower(): ([label.lower() for label in question.labels], np.nan_to_num(r.values, nan=-1e9).tolist())
        for question, r in zip(cases.questionnaire, cases.columns, strict=True)
    }
    return questions, [name.lower() for name in cases.diagnoses], cases.labels.tolist()
