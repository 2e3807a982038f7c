"""A row for each finding ("long format"): a case's id, the finding's name, and usually its value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from core.errors import TableError
from core.support.answer_words import vocabulary
from core.support.arrays import Flags, Ints
from core.support.phrases import plural
from core.tables.shapes import topics
from core.tables.shapes.counts import COUNT_WORDS
from core.tables.shapes.gathering import check_size
from core.tables.shapes.grouping import cases_of, cells_at, chance_of_a_match, combined, groups_of, row_of_each
from core.tables.shapes.header import is_figure
from core.tables.shapes.names import FINDING_WORDS, distinct, is_named, may_be_diagnosis
from core.tables.shapes.slots import as_list
from core.tables.table import Column, Table, name_key
from core.tables.vocabulary import looks_like_date, quoted, words_of

_VALUE_WORDS = vocabulary("value, val, valuenum, result, answer, response, wert, antwort, ergebnis, valor, valeur")
_UNIT_WORDS = vocabulary("unit, units, uom, valueuom, einheit, unidad, unite")
_OCCASIONS = vocabulary(
    """visit, baseline, follow, followup, time, timepoint, event, wave, round, day, week, month, year, pre, post,
    before, after, side, left, right, eye, rater"""
)
"""Rows for each of these are whole cases, however few their columns."""
_MOST_COLUMNS, _MOST_VARYING, _MOST_BESIDES, _FEWEST_CASES = 60, 8, 3, 10
_SAMPLE_CASES, _SAMPLE_ROWS = 300, 10_000


@dataclass(frozen=True)
class Listing:
    key: tuple[Column, ...]
    finding: Column
    value: Column | None
    sure: bool = True
    """False where another column may as well hold the values."""


def find_listing(table: Table, key: Sequence[Column] | None, known: frozenset[str]) -> Listing | None:
    """The analyst's, with what they left open worked out. `known` are the name keys of a model's columns."""
    options = table.options
    finding = table.column(options.finding_column) if options.finding_column else None
    if not finding and len(table.columns) > _MOST_COLUMNS:
        return None
    listing: Listing | None = None
    for keys in ([tuple(key)],) if key else _possible_keys(table, finding, known):
        found = [each for columns in keys for each in _listings(table, columns, finding, known)]
        if listing := max(found, key=lambda each: each[0], default=((), None))[1]:
            break
    if finding and not listing:
        raise TableError(
            f'It is not clear whose findings "{finding.name}" lists, or where their values are. '
            "Choose the columns that hold the case and the value (--case-column, --value-column)."
        )
    return listing


def listing_as_cases(table: Table, listing: Listing, taken: bool) -> Table:
    cases, names = cases_of(listing.key), tuple(column.name for column in listing.key)
    firsts, finding, value = row_of_each(cases), listing.finding, listing.value
    fields = {"case_columns": names, "finding_column": finding.name, "value_column": value.name if value else ""}
    choices: topics.Choices = {
        "cases": fields,
        "rows": {"case_columns": (), "finding_column": None, "value_column": None},
    }
    values = {"rows": len(table), "cases": len(firsts), "finding": finding.name}
    table = topics.decided(table, topics.FINDINGS, names, "cases" if taken else "rows", True, choices, **values)
    if not taken:
        return table
    others = [column for column in table.columns if column not in (finding, value)]
    unit = next((column for column in others if value and is_named(column, _UNIT_WORDS)), None)
    others = [column for column in others if column is not unit]
    lost = [c for c in others if _varies(c.index, ~c.holds(""), cases) and not may_be_diagnosis(c)]
    if lost:
        table = table.noting(
            f"Left out, since they describe a finding and not a case: {quoted([c.name for c in lost])}."
        )
    columns = [cells_at(c, row_of_each(cases, ~c.holds(""))) for c in others if c not in lost]
    usual: dict[str, str] = {}
    finding = finding.respelled(usual.setdefault(name_key(t), finding.value_labels.get(t, t)) for t in finding.texts)
    if value:
        if unit:
            value = combined([value, unit], lambda cells: " ".join(cells) if is_figure(cells[0]) else cells[0])
            value = value.respelled(text.strip() for text in value.texts)
        table, found = _spread(table, cases, finding, value)
    else:
        found = [_listed(cases, finding)]
    columns += found
    named = tuple(replace(c, name=name) for c, name in zip(columns, distinct(c.name for c in columns), strict=True))
    return replace(table, columns=named, rows=table.rows[firsts], options=replace(table.options, **choices["cases"]))


def _possible_keys(table: Table, finding: Column | None, known: frozenset[str]) -> Iterator[list[tuple[Column, ...]]]:
    """One column, or else two of the first, such as a patient and a date."""
    free = [c for c in table.columns if c is not finding and not may_be_diagnosis(c) and name_key(c.name) not in known]
    free = [column for column in free if len(column.texts) < len(table)]
    yield [(column,) for column in free if known or finding or len(column.texts) >= _FEWEST_CASES]
    if finding or any(is_named(column, FINDING_WORDS) for column in table.columns):
        yield list(combinations(free[:4], 2))


def _listings(
    table: Table, key: tuple[Column, ...], chosen: Column | None, known: frozenset[str]
) -> Iterator[tuple[tuple[int, ...], Listing]]:
    """With this key, each after its rank. A case's rows name different findings far more often than chance would."""
    rows = np.flatnonzero(key[0].index < _SAMPLE_CASES)[:_SAMPLE_ROWS]
    cases = groups_of(*(column.index[rows] for column in key))
    sizes = np.bincount(cases)
    varying, steady = [], 0
    for column in (column for column in table.columns if column not in key):
        codes = column.index[rows]
        filled = codes != column.texts.index("") if "" in column.texts else np.ones(len(rows), dtype=bool)
        if _varies(codes, filled, cases):
            varying.append(column)
        else:
            steady += len(np.unique(codes[filled])) > 1 and filled.sum() > len(sizes) / 2
        if len(varying) > _MOST_VARYING and not chosen:
            return
    if any(map(may_be_diagnosis, varying)) and not chosen:
        return
    together = bool((np.diff(cases) >= 0).all())
    for finding in [chosen] if chosen else varying:
        codes, named = finding.index[rows], is_named(finding, FINDING_WORDS)
        twice = len(rows) - int(groups_of(cases, codes).max()) - 1
        texts = finding.texts[:_SAMPLE_CASES]
        if not chosen and sum(name_key(text) in known for text in texts) <= len(texts) / 2:
            by_chance = float((sizes * (sizes - 1) / 2).sum()) * chance_of_a_match(codes)
            words = sum(map(is_figure, texts)) < len(texts) / 2 and len(key) == 1
            listed = len(sizes) >= _FEWEST_CASES and sizes.mean() >= 1.5 and len(finding.texts) <= len(table) / 3
            apart = twice <= min(by_chance / 3, len(rows) / 5) and (
                by_chance >= 20 or (steady and together and not twice)
            )
            occasions = is_named(finding, _OCCASIONS) or all(_OCCASIONS.intersection(words_of(text)) for text in texts)
            if not (listed and apart and (named or (words and not occasions))) or finding.blanks > len(table) / 20:
                continue
        elif not chosen and twice > len(rows) / 5:
            continue
        rest = [c for c in varying if c is not finding and not _describes_the_row(c, finding, rows)]
        listing = _with_value(table, Listing(key, finding, None), rest, rows)
        if listing and not (listing.value and name_key(listing.value.name) in known):
            fit = listing.sure, listing.value is not None, steady > 0, len(sizes), not is_figure(texts[0])
            yield (named, -round(10 * twice / len(rows)), *fit), listing


def _with_value(table: Table, listing: Listing, rest: list[Column], rows: Ints) -> Listing | None:
    """Of the other columns that vary within a case, the one that holds the findings' values. Without any, a list."""
    if (chosen := table.options.value_column) is not None:
        return replace(listing, value=table.column(chosen) if chosen else None)
    if any(is_named(column, COUNT_WORDS) for column in rest):
        return None
    if len(rest) < 2:
        return replace(listing, value=rest[0] if rest else None)
    # Each finding has values of its own, which a column such as the nurse's name has not.
    findings = listing.finding.index[rows]
    likely = [column for column in rest if is_named(column, _VALUE_WORDS)] or [
        column for column in rest if _depends(column.index[rows], findings)
    ]
    if len(rest) > _MOST_BESIDES and not (likely and is_named(listing.finding, FINDING_WORDS)):
        return None
    return replace(listing, value=(likely or rest)[0], sure=len(likely) == 1)


def _depends(codes: Ints, findings: Ints) -> bool:
    """Two rows agree in it clearly more often if they are of one finding."""

    def pairs(*keys: Ints) -> int:
        sizes = np.bincount(groups_of(*keys))
        return int((sizes * (sizes - 1)).sum())

    return pairs(codes, findings) * len(codes) * (len(codes) - 1) > 1.3 * pairs(codes) * pairs(findings)


def _varies(codes: Ints, filled: Flags, cases: Ints) -> bool:
    """What belongs to a case is the same in all of its rows, or is written in only one. A few slips are allowed."""
    sizes = np.bincount(cases)
    given = np.bincount(cases, filled)
    differing = np.bincount(cases, filled & (codes != codes[row_of_each(cases, filled)[cases]])) > 0
    return bool((differing | ((given > 1) & (given < sizes))).sum() > (sizes > 1).sum() / 10)


def _describes_the_row(column: Column, finding: Column, rows: Ints) -> bool:
    """Such as the finding's unit or code, the time, or a row number."""
    if is_named(column, _VALUE_WORDS):
        return False
    texts = column.texts[:_SAMPLE_CASES]
    numbered = len(column.texts) == len(column.index) and not any("." in text or "," in text for text in texts)
    if numbered or sum(looks_like_date(text.casefold()) for text in texts) > len(texts) / 2:
        return True
    findings = groups_of(finding.index[rows])
    repeated = len(rows) > findings.max() + 1
    return bool(repeated and groups_of(findings, column.index[rows]).max() == findings.max())


def _spread(table: Table, cases: Ints, finding: Column, value: Column) -> tuple[Table, list[Column]]:
    """A column for each finding."""
    count, last = int(cases.max()) + 1, table.options.visits == "last"
    check_size(table.path, count, len(finding.texts))
    pairs, filled = groups_of(cases, finding.index), ~value.holds("")
    rows = row_of_each(pairs, filled, last)
    if again := int((filled & (value.index != value.index[rows[pairs]])).sum()):
        which, other = ("last", "first") if last else ("first", "last")
        table = table.noting(
            f"{plural(again, 'row')} gave a case's finding again, with another value. The {which} was taken "
            f"(--visits {other} takes the {other})."
        )
    rows = rows[rows >= 0]
    rows = rows[np.argsort(finding.index[rows], kind="stable")]
    ends = np.cumsum(np.bincount(finding.index[rows], minlength=len(finding.texts)))
    columns = []
    for name, own in zip(finding.texts, np.split(rows, ends[:-1]), strict=True):
        places = np.full(count, -1)
        places[cases[own]] = own
        if name:
            columns.append(replace(cells_at(value, places), name=name, label="", unnamed=False))
    return table, columns


def _listed(cases: Ints, finding: Column) -> Column:
    lists: list[list[str]] = [[] for _ in range(int(cases.max()) + 1)]
    for case, text in zip(cases.tolist(), finding.cells(), strict=True):
        lists[case].append(text)
    return Column(finding.name, (), np.arange(len(lists)), finding.label, listed=True).respelled(map(as_list, lists))
