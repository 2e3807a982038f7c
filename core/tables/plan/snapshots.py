"""What is remembered of a table, and how the next one differs from it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from core.facts import POOLED
from core.progress import SILENT, Progress
from core.question import Question
from core.support.arrays import Floats
from core.support.cell_text import format_number, spelling_key
from core.support.estimates import Count, Share
from core.support.phrases import plural
from core.tables.columns.contents import Contents
from core.tables.columns.values import values_of
from core.tables.plan.choices import Plan
from core.tables.plan.diagnoses import count_diagnoses
from core.tables.plan.tallies import tally
from core.tables.table import Table
from core.tables.vocabulary import quoted

_NOTABLE_SHIFT = 0.2
_LEAST_TO_COMPARE = 30


@dataclass(frozen=True)
class QuestionSnapshot:
    """One question over the whole table."""

    known: Share
    shares: dict[str, Share]
    """Of each answer, among the known."""
    middle: tuple[float, float, float] | None = None
    """A number's quartiles, rounded."""
    real_codes: tuple[str, ...] = ()
    """Numbers such as 999 that look like codes for unknown, and that the analyst has kept."""


@dataclass(frozen=True)
class Snapshot:
    """Enough of a table to tell how the next one differs, and nothing about any one case."""

    rows: Count
    diagnoses: dict[str, Count]
    """Those that very few patients have are pooled."""
    questions: dict[str, QuestionSnapshot]

    @property
    def mix(self) -> dict[str, float]:
        total = max(sum(self.diagnoses.values()), 1)
        return {name: count / total for name, count in self.diagnoses.items()}


def snapshot(table: Table, plan: Plan, progress: Progress = SILENT) -> Snapshot:
    profiles, used = {}, plan.used
    for place, question in enumerate(used):
        progress.report(place / len(used))
        profiles[question.id] = _profile(table, question)
    counts, diagnoses = count_diagnoses(table, plan), Counter[str]()
    for name, cases in counts.cases.items():
        diagnoses[POOLED if name in counts.rare else name] += cases
    return Snapshot(len(table), dict(diagnoses), profiles)


def _profile(table: Table, question: Question) -> QuestionSnapshot:
    counts = tally(table, question)
    shares = {a.code: round(n / counts.known, 3) for a, n in zip(question.answers, counts.answers, strict=True) if n}
    middle, column = None, table.column(question.column)
    values = values_of(question, column)[0]
    known = ~np.isnan(values)
    if question.scale and counts.known >= _LEAST_TO_COMPARE:
        quartiles = np.quantile(values[known], [0.25, 0.5, 0.75], weights=column.counts[known], method="inverted_cdf")
        low, median, high = (float(f"{value:.3g}") for value in quartiles)
        middle = low, median, high
    real_codes = codes_taken_as_numbers(question, Contents.of(column), values)
    return QuestionSnapshot(round(counts.known / len(table), 3), shares, middle, real_codes)


def codes_taken_as_numbers(question: Question, contents: Contents, values: Floats) -> tuple[str, ...]:
    return tuple(contents.select(contents.unknown & ~np.isnan(values))) if question.scale else ()


def differences(last: Snapshot, now: Snapshot) -> list[str]:
    """The first sentence is always about the number of rows."""
    more = now.rows - last.rows
    change = f"{abs(more):,} {'more' if more > 0 else 'fewer'} than" if more else "as"
    found = [f"{plural(now.rows, 'row')}, {change} last time."]
    old_keys, new_keys = (set(map(spelling_key, snap.diagnoses)) for snap in (last, now))
    if new := [name for name in now.diagnoses if spelling_key(name) not in old_keys]:
        found.append(f"New diagnoses: {quoted(new)}.")
    if gone := [name for name in last.diagnoses if spelling_key(name) not in new_keys and name != POOLED]:
        found.append(f"Diagnoses with no case any more, or very few: {quoted(gone)}.")
    if min(last.rows, now.rows) < _LEAST_TO_COMPARE:
        return found
    found += _shift("The share of", last.mix, now.mix)
    for name, after in now.questions.items():
        if (before := last.questions.get(name)) is None:
            continue
        if abs(after.known - before.known) > _NOTABLE_SHIFT:
            found.append(f'"{name}" is known in {after.known:.0%} of cases, from {before.known:.0%}.')
        if min(before.known * last.rows, after.known * now.rows) >= _LEAST_TO_COMPARE:
            found += _shift(f'In "{name}", the share of', before.shares, after.shares)
        if before.middle and after.middle and not before.middle[0] <= after.middle[1] <= before.middle[2]:
            old, median = format_number(before.middle[1]), format_number(after.middle[1])
            found.append(f'The median of "{name}" is {median}, from {old}. Check that its unit is the same.')
    return found


def _shift(subject: str, before: dict[str, float], after: dict[str, float]) -> list[str]:
    rises = {name: share - before.get(name, 0) for name, share in after.items()}
    name = max(rises, key=rises.__getitem__, default=None)
    if name is None or rises[name] <= _NOTABLE_SHIFT:
        return []
    return [f'{subject} "{name}" is {after[name]:.0%}, from {before.get(name, 0):.0%}.']
