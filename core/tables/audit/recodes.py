"""Questions that only repeat another column: the diagnosis under other codes, or the site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from core.question import Question
from core.support.answer_words import vocabulary
from core.support.arrays import Flags, Floats, Ints
from core.support.cell_text import spelling_key
from core.tables.audit.headers import MEASURE
from core.tables.concerns import FOLLOWS, GIVE_AWAY, SITE_PROXY, TELLING, TOGETHER, Concern
from core.tables.shapes.grouping import groups_of
from core.tables.vocabulary import DIAGNOSIS_WORDS, OUTCOME_WORDS, is_degree, words_of

_CODING_WORDS = vocabulary("icd, icpc, snomed, drg, code, coded, category, group")
_ICD = re.compile(r"[a-z]\d\d(?:\.?\d{1,3})?")
_EXACTLY, _NEARLY, _MOSTLY = 0.98, 0.9, 0.75
_PERFECT_IN = 100
"""No real sign tells two diagnoses apart in this many cases without one mistake."""
_LEAST_CASES = 10
_MOST_PAIRED = 40


@dataclass(frozen=True, eq=False)
class Crossed:
    """One question against the diagnoses, or the sites, with one row for each patient."""

    question: Question
    values: Floats
    """Of each of its column's texts."""
    index: Ints
    """(rows,) places in `values`."""
    labels: Ints
    size: int

    @cached_property
    def levels(self) -> Ints:
        """(rows,) the value's rank, or -1. Numbers that seldom repeat are taken in runs."""
        known = ~np.isnan(self.values) & (np.bincount(self.index, minlength=len(self.values)) > 0)
        distinct, ranks = np.unique(self.values[known], return_inverse=True)
        levels, most = np.full(len(self.values), -1), max(2, len(self.index) // 4)
        levels[known] = ranks * most // len(distinct) if self.question.scale and len(distinct) > 2 * most else ranks
        return levels.astype(np.int16)[self.index]

    @cached_property
    def table(self) -> Ints:
        return cross(self.levels, self.labels, self.size)

    @cached_property
    def settles(self) -> float:
        return settled(self.table)

    @cached_property
    def follows(self) -> bool:
        """Each diagnosis has one answer."""
        return self.followed >= _EXACTLY

    @cached_property
    def followed(self) -> float:
        """The share of the mistakes of guessing its answer that knowing the diagnosis removes."""
        total = int(self.table.sum())
        uncommon = total - self.table.sum(axis=1).max(initial=0)
        odd = total - self.table.max(axis=0, initial=0).sum()
        return float(1 - odd / uncommon) if uncommon >= _LEAST_CASES else 0

    @cached_property
    def is_sign(self) -> bool:
        """It is recorded as findings are: yes and no, or a few grades."""
        keys = [spelling_key(answer.label) for answer in self.question.answers]
        if not 0 < len(keys) <= 5:
            return False
        if all(map(is_degree, keys)) or not keys[0].isdecimal():
            return any(map(is_degree, keys))
        # Codes also count from 0, but a sign's grades all point to one diagnosis.
        return keys[0] == "0" and len(set(self.table[1:].argmax(axis=1).tolist())) == 1

    @cached_property
    def is_measure(self) -> bool:
        """Codes count from 1 or jump about, and have few values for each diagnosis."""
        scale, present = self.question.scale, np.count_nonzero(self.table.sum(axis=0))
        if scale is None or scale.unit or MEASURE.intersection(words_of(self.question.id)) or self.settles < _EXACTLY:
            return scale is not None
        runs = 1 + np.count_nonzero(np.diff(self.table.argmax(axis=1)))
        low, high = np.nanmin(self.values), np.nanmax(self.values)
        unbroken = low > 1 and high - low < 1.5 * len(self.table)
        return bool(len(self.table) > 4 * present and (unbroken or (runs < 2 * present and present < 5)))


def recodes(crossed: Sequence[Crossed], diagnoses: Sequence[str], target: str) -> dict[str, Concern]:
    """By the questions' ids. TELLING is for a sign or measure that is as good as a recoding, and may be real."""
    names = {" ".join(words_of(name)) for name in diagnoses if not name.isdecimal()}
    found = {each.question.id: concern for each in crossed if (concern := _alone(each, names, target))}
    rest = [each for each in crossed if found.get(each.question.id) in (None, TELLING)]
    # One column that sorts the diagnoses into two groups may be their chapter. Many such are how the signs run.
    if len(halving := [each for each in rest if each.follows and min(np.bincount(each.table.argmax(axis=0))) > 1]) == 1:
        found[halving[0].question.id] = TELLING
    for together in (_indicators(rest), _one_hot(rest), _scores(rest), _pair(rest)):
        if 1 < len(together) < len(rest):
            found |= {each.question.id: TOGETHER for each in together}
    return found


def stand_ins(crossed: Sequence[Crossed]) -> dict[str, Concern]:
    """Each site has its own interviewers, and one altitude."""
    return {
        each.question.id: SITE_PROXY
        for each in crossed
        if each.follows or each.settles >= (_EXACTLY if each.is_sign else _NEARLY)
    }


def _alone(each: Crossed, names: set[str], target: str) -> Concern | None:
    question, table = each.question, each.table
    words = words_of(question.id)
    keys = [" ".join(words_of(answer.label)) for answer in question.answers]
    codes = [bool(_ICD.fullmatch(spelling_key(answer.label))) for answer in question.answers]
    says_so = bool(set(words) & (DIAGNOSIS_WORDS | OUTCOME_WORDS | _CODING_WORDS)) or set(words_of(target)) < set(words)
    hinted = says_so or (bool(keys) and not each.is_sign and (set(keys) <= names or all(codes)))
    coded = not each.is_sign and not each.is_measure
    if each.followed >= _MOSTLY:
        called_so = any(f" {name} " in f" {' '.join(words)} " and len(words) <= len(name.split()) + 1 for name in names)
        grouping = (coded and each.size > 2 and len(table) > 2) or (hinted and not each.is_sign)
        if (called_so and (each.follows or " ".join(words) in names)) or (grouping and each.follows):
            return GIVE_AWAY
    if each.size == 2 and each.settles == 1 and table.sum() >= _PERFECT_IN and not each.is_measure:
        return GIVE_AWAY
    if each.settles >= _NEARLY and (hinted or (coded and (each.settles >= _EXACTLY or each.size > 3))):
        return GIVE_AWAY
    if each.settles >= (_MOSTLY if (coded or hinted) and each.size > 2 else _NEARLY):
        return TELLING if table.sum() > len(each.labels) / 2 else None
    filled, cases = table.sum(axis=0), np.bincount(each.labels, minlength=each.size)
    own = filled.argmax()
    only = filled[own] == table.sum() >= max(2 * _LEAST_CASES, cases[own] / 2)
    return FOLLOWS if only and cases.sum() - cases[own] >= 2 * _LEAST_CASES else None


def _indicators(crossed: Sequence[Crossed]) -> list[Crossed]:
    """Columns that each follow from the diagnosis, and that spell it out between them."""
    parts = [each for each in crossed if each.follows and each.table.sum() > _NEARLY * len(each.labels)]
    return parts if parts and _settled_by(parts) >= _NEARLY else []


def _one_hot(crossed: Sequence[Crossed]) -> list[Crossed]:
    """A box for each of a finer list of diagnoses: a tick names one diagnosis, and each row has exactly one tick."""
    boxes = [each for each in crossed if each.question.width == 2 and np.count_nonzero(each.table[1:].sum(axis=0)) == 1]
    ticks: list[Flags] = [each.levels == 1 for each in boxes]
    return boxes if boxes and (np.sum(ticks, axis=0) == 1).mean() >= _EXACTLY and _settled_by(boxes) >= _NEARLY else []


def _scores(crossed: Sequence[Crossed]) -> list[Crossed]:
    """A number for each diagnosis that is high for it alone, such as an earlier model's probabilities."""
    marking = {}
    for each in (each for each in crossed if each.question.scale and len(each.table) > 2):
        own = int(each.table[-1].argmax())
        below = each.table.cumsum(axis=0)
        others_above = below[-1].sum() - below[-1, own] - (below.sum(axis=1) - below[:, own])
        if (below[:, own] + others_above).min() <= (1 - _NEARLY) / 2 * below[-1, own]:
            marking[each] = own
    return list(marking) if marking and len(set(marking.values())) >= max(2, crossed[0].size - 1) else []


def _pair(crossed: Sequence[Crossed]) -> list[Crossed]:
    """Two codes, such as a chapter and a number within it."""
    codes = [each for each in crossed if not each.is_sign and 1 < len(each.table) <= 2 * each.size and each.size > 3]
    strongest = sorted(codes, key=lambda each: -each.settles)[:_MOST_PAIRED]
    pairs = (pair for pair in combinations(strongest, 2) if max(each.settles for each in pair) < _NEARLY)
    return next((list(pair) for pair in pairs if _settled_by(pair, 2000) >= _EXACTLY), [])


def _settled_by(parts: Sequence[Crossed], rows: int | None = None) -> float:
    step = len(parts[0].labels) // rows + 1 if rows else 1
    joint = groups_of(*(each.levels[::step] + 1 for each in parts))
    return settled(cross(joint, parts[0].labels[::step], parts[0].size))


def cross(levels: Ints, labels: Ints, size: int) -> Ints:
    """(levels, size) counts. Empty if there would be millions."""
    count = int(levels.max(initial=-1)) + 1
    if count * size > 1 << 23:
        return np.zeros((0, size), dtype=int)
    return np.bincount((levels.astype(int) + 1) * size + labels, minlength=(count + 1) * size).reshape(-1, size)[1:]


def settled(table: Ints) -> float:
    """The share of guessing's mistakes that knowing the level removes. A level of one case proves nothing."""
    repeated = table[table.sum(axis=1) > 1]
    total = int(repeated.sum())
    guessing = total - repeated.sum(axis=0).max(initial=0)
    if guessing < _LEAST_CASES or total < table.sum() / 2:
        return 0
    return float(1 - (total - repeated.max(axis=1).sum()) / guessing)
