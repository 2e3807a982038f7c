"""Type-ahead search for one finding, with its answer if the words give one: `itch sev`, `no fever`, `TSH 12.5`."""

import heapq
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import attrgetter

from core.consultation.spelling import corrections, fold, respelt, search_words, searchable
from core.consultation.typed_numbers import check_number
from core.errors import AnswerError
from core.interview.state import Interview
from core.languages import test_name
from core.model import Model
from core.question import Question
from core.support.phrases import answered

_VALUE = re.compile(r"(?<![A-Za-z\d.,])[<>≤≥]?=?\s*-?(?:\d|[.,]\d)")
NEGATIONS = frozenset(
    fold("no not without denies denied nil never absent negative neg nor non pas sans sin sem nao kein keine ohne "
         "senza нет без hakuna لا بدون").split()
)  # fmt: skip
_NEGATING_START = re.compile("^(?:没有|沒有|无|無|不)")
_FILLERS = frozenset(
    fold("a an the has have had is are there any do does you your of in with present positive de d du la le").split()
)


@dataclass(frozen=True)
class Match:
    question_id: str
    wording: str
    answer: str | None = None
    """What to record, if the typed words gave an answer."""
    label: str = ""
    doubted: str = ""
    """A typed number that must be confirmed before it counts."""
    corrected: bool = False
    """It rests on taking a typed word for a misspelling."""
    fit: tuple[int, ...] = ()
    """The lowest is the best."""

    @property
    def is_whole(self) -> bool:
        """The words hold all of one of the finding's names."""
        return not self.fit[-1]

    @property
    def title(self) -> str:
        return answered(self.wording, self.label) if self.label else self.wording


class _Closeness(IntEnum):
    VALUE = auto()
    """A number, or an answer as short as `M`."""
    NAME = auto()
    NAME_AND_ANSWER = auto()
    ANSWER_ALONE = auto()
    INSIDE_A_WORD = auto()
    ELSEWHERE = auto()
    """Such as in the help."""


@dataclass(frozen=True)
class _Searchable:
    question: Question
    names: str
    """Its wording, other words and id."""
    labels: tuple[str, ...]
    everything: str

    @cached_property
    def whole_names(self) -> list[set[str]]:
        names = self.question.wording, *self.question.other_words, self.question.id
        words = map(search_words, names)  # the last always counts, as in `Hepatitis A`
        return [set(map(respelt, {*each[-1:], *set(each) - _FILLERS})) for each in words]


@dataclass(frozen=True)
class _Word:
    typed: str
    forms: tuple[str, ...]
    corrected: bool = False

    def is_in(self, text: str) -> bool:
        return any(form in text for form in self.forms)

    def starts_a_word_of(self, text: str) -> bool:
        """`no` is not the start of `nose`, nor `1` of `10`."""
        end = " " if self.typed in NEGATIONS or self.typed.isdigit() else ""
        return any(f" {form}{end}" in text for form in self.forms)


def find_findings(model: Model, text: str, most: int = 20) -> list[Match]:
    """What the words for one finding may mean, best first."""
    index, hits = _index_of(model), list[Match]()
    for value in _VALUE.finditer(text):
        hits += _with_value(index, text[: value.start()], text[value.start() :])
    hits = hits or list(_by_words(index, _NEGATING_START.sub("no ", text.strip())))
    return heapq.nsmallest(most, hits, key=lambda match: (match.fit, len(match.wording)))


def find_diagnoses(interview: Interview, text: str = "") -> list[tuple[str, float]]:
    """(name, probability) of the diagnoses whose name or code matches, likeliest first."""
    names = _diagnoses_of(interview.model)
    return [item for item in interview.posterior.items() if holds_words(names[item[0]], text)]


def matching_labels(labels: Sequence[str], typed: str) -> list[int]:
    """Their places, led by a label that is typed in full."""
    exact = [place for place, label in enumerate(labels) if label.casefold() == typed.strip().casefold()]
    return exact + [at for at, label in enumerate(labels) if at not in exact and holds_words(searchable(label), typed)]


def holds_words(known: str, typed: str) -> bool:
    """Whether a `searchable` text has every typed word, in either spelling."""
    return all(word in known or respelt(word) in known for word in search_words(typed))


def _with_value(index: "_Index", name: str, value: str) -> Iterator[Match]:
    """`TSH 12.5`, or `45 years`, where the unit alone names the question."""
    words = index.words(name)
    if any(word.typed in NEGATIONS for word in words) or not (words or any(map(str.isalpha, value))):
        return
    for each in index.numbers:
        question = each.question
        if all(word.starts_a_word_of(each.names) for word in words):
            with suppress(AnswerError):
                typed, corrected = check_number(question, value), any(word.corrected for word in words)
                if words or (question.scale and question.scale.unit and holds_words(fold(value), question.scale.unit)):
                    sure, meant = not typed.query, typed.meanings[0]
                    answer, label, doubted = (meant.text, meant.label, "") if sure else (None, f"{value}?", value)
                    fit = _fit(_Closeness.VALUE, each, words)
                    yield Match(question.id, question.wording, answer, label, doubted.strip(), corrected, fit)


def _by_words(index: "_Index", text: str) -> Iterator[Match]:
    words = index.words(text)
    telling = [word for word in words if word.typed not in NEGATIONS and word.typed not in _FILLERS]
    if not telling:  # it may be the start of a longer word, and is no answer yet
        telling = words = [_Word("", word.forms) for word in words]
    candidates = index.questions if telling else []
    for word in telling:
        candidates = [each for each in candidates if word.is_in(each.everything)]
    counted = [word for word in words if word.typed not in _FILLERS]
    found = [(each, *hit) for each in candidates for hit in _hits(each, counted)]
    # `yes` or `210` alone does not say what it answers.
    is_vague = len({each.question.id for each, closeness, _ in found if closeness is _Closeness.ANSWER_ALONE}) > 1
    is_named = any(not word.typed.isdigit() and len(word.typed.encode()) > 1 for word in telling)
    corrected, seen = any(word.corrected for word in words), set()
    for each, closeness, code in found:
        question = each.question
        is_initial = code is not None and question.no is None and question.labels[code].casefold() == text.casefold()
        if is_initial and len(text) == 1 and text.isalpha():
            closeness = _Closeness.VALUE
        elif not is_named or (is_vague and closeness is _Closeness.ANSWER_ALONE and question.no is not None):
            code = None
        if (question.id, code) not in seen:
            seen.add((question.id, code))
            answer, label = (None, "") if code is None else (question.answers[code].code, question.labels[code])
            yield Match(question.id, question.wording, answer, label, "", corrected, _fit(closeness, each, words))


def _fit(closeness: _Closeness, each: _Searchable, words: list[_Word]) -> tuple[int, ...]:
    """Whole words tell `hepatitis a` from `hepatitis b`, and `ear` from `early`. A whole name is best."""
    unfinished = sum(not any(f" {form} " in each.everything for form in word.forms) for word in words)
    typed = {form for word in words for form in word.forms}
    return closeness, unfinished, not any(name and name <= typed for name in each.whole_names)


def _hits(each: _Searchable, words: list[_Word]) -> Iterator[tuple[_Closeness, int | None]]:
    """With the code of the answer that the words give, or None for the question as a whole."""
    question = each.question
    others = [word for word in words if not word.starts_a_word_of(each.names)]
    unexplained = [word for word in others if word.typed not in NEGATIONS]
    named = [
        code
        for code, label in enumerate(each.labels)
        if others and all(word.starts_a_word_of(label) for word in others)
    ]
    if named:
        closeness = _Closeness.NAME_AND_ANSWER if len(others) < len(words) else _Closeness.ANSWER_ALONE
        yield from ((closeness, code) for code in named)
    elif unexplained:
        inside = all(word.is_in(each.names) for word in unexplained)
        yield _Closeness.INSIDE_A_WORD if inside else _Closeness.ELSEWHERE, None
    elif not NEGATIONS.isdisjoint((wording := fold(question.wording)).split()):
        # In `No appetite` or `Cough (yes/no)`, only the very phrase is sure to mean yes.
        is_quoted = any(a.typed in NEGATIONS and f" {a.typed} {b.typed}" in wording for a, b in pairwise(words))
        yield _Closeness.NAME, question.yes if is_quoted and not others else None
    else:
        yield (_Closeness.NAME_AND_ANSWER, question.no) if others else (_Closeness.NAME, question.yes)


class _Index:
    def __init__(self, model: Model) -> None:
        plain = lru_cache(maxsize=None)(searchable)  # most questions have the same few labels
        self.questions = []
        for question in filter(attrgetter("evidence"), model.questions):
            names = searchable(" ".join([question.wording, *question.other_words, question.id]))
            labels = tuple(plain(answer.label) for answer in question.answers)
            everything = "".join([names, plain(f"{question.help} {test_name(question)}"), *labels])
            self.questions.append(_Searchable(question, names, labels, everything))
        self.numbers = [each for each in self.questions if each.question.scale]
        self._text = "".join(each.everything for each in self.questions)

    def words(self, typed: str) -> list[_Word]:
        return [self._word(word) for word in search_words(typed)]

    def _word(self, word: str) -> _Word:
        forms = tuple({word, respelt(word)})
        if word in NEGATIONS or word in _FILLERS or any(form in self._text for form in forms):
            return _Word(word, forms)
        return _Word(word, tuple({near for form in forms for near in corrections(form, self._vocabulary)}), True)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self._text.split())


_index_of = lru_cache(maxsize=1)(_Index)


@lru_cache(maxsize=1)
def _diagnoses_of(model: Model) -> dict[str, str]:
    return {diagnosis.name: searchable(f"{diagnosis.name} {diagnosis.code}") for diagnosis in model.diagnoses}
