"""Type-ahead search for findings as a clinician jots them down: `itch sev`, `TSH 12.5`, `cough, no fever`."""

import heapq
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from operator import attrgetter

from core.consultation.spelling import corrections, fold, respelt, searchable, words_of
from core.consultation.typed_numbers import check_number
from core.errors import AnswerError
from core.interview.state import Interview
from core.languages import test_name
from core.model import Model
from core.question import Question
from core.support.phrases import answered

_BETWEEN_FINDINGS = re.compile(r"[;；、،؛]|(?<!\d)[,，]|[,，](?!\d)")
_CONJUNCTION = re.compile(r"\s(and|but|or|nor|with|&)\s", re.IGNORECASE)
_VALUE = re.compile(r"(?<![A-Za-z\d.,])[<>≤≥]?=?\s*-?(?:\d|[.,]\d)")
_NEGATIONS = frozenset(
    fold("no not without denies denied nil never absent negative neg nor non pas sans sin sem nao kein keine ohne "
         "senza нет без hakuna لا بدون").split()
)  # fmt: skip
_NEGATING_START = re.compile("^(?:没有|沒有|无|無|不)")
_LONGEST_EXAMPLE = 16
_FILLERS = frozenset(fold("a an the has have had is of in with present positive de d du la le").split())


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

    @property
    def title(self) -> str:
        return answered(self.wording, self.label) if self.label else self.wording


@dataclass(frozen=True)
class Mention:
    """The words typed for one finding, and what they may mean, best first."""

    text: str
    matches: list[Match]


class _Closeness(IntEnum):
    VALUE = auto()
    """A number, or an answer as short as `M`."""
    NAME = auto()
    NAME_AND_ANSWER = auto()
    ANSWER_ALONE = auto()
    INSIDE_A_WORD = auto()
    ELSEWHERE = auto()
    """Such as in the help."""


_Hit = tuple[tuple[int, ...], Match]
"""The lowest is the best."""


@dataclass(frozen=True)
class _Searchable:
    question: Question
    names: str
    """Its wording, other words and id."""
    labels: tuple[str, ...]
    everything: str


@dataclass(frozen=True)
class _Word:
    typed: str
    forms: tuple[str, ...]
    corrected: bool = False

    def is_in(self, text: str) -> bool:
        return any(form in text for form in self.forms)

    def starts_a_word_of(self, text: str) -> bool:
        """`no` is not the start of `nose`, nor `1` of `10`."""
        end = " " if self.typed in _NEGATIONS or self.typed.isdigit() else ""
        return any(f" {form}{end}" in text for form in self.forms)


def mentions(model: Model, text: str, most: int = 20) -> list[Mention]:
    """Each finding in the text. Commas and conjunctions part findings, unless one finding's wording has them."""
    whole = Mention(text.strip(), find_findings(model, text, most))
    pieces = [piece for piece in _BETWEEN_FINDINGS.split(text) if piece.strip()]
    parts = [mention for piece in pieces for mention in _joined(model, piece, most)]
    best = {part.matches[0].question_id for part in parts if part.matches}
    return [whole] if whole.matches and len(best) < len(parts) else parts


def find_findings(model: Model, text: str, most: int = 20) -> list[Match]:
    """What the words for one finding may mean, best first."""
    index, hits = _index_of(model), list[_Hit]()
    for value in _VALUE.finditer(text):
        hits += _with_value(index, text[: value.start()], text[value.start() :])
    hits += _by_words(index, _NEGATING_START.sub("no ", text.strip()) if not hits else "")
    return [match for _, match in heapq.nsmallest(most, hits, key=lambda hit: hit[0])]


def complaint_in(model: Model, found: list[Mention]) -> Match | None:
    """The first finding as an answer to a presenting-complaint question, which is evidence of its own."""
    for match in found[0].matches if found else ():
        question = model.questionnaire[match.question_id]
        if question.ask_first and question.no is None and match.answer and not question.scale:
            return match
    return None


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
    return all(word in known or respelt(word) in known for word in words_of(typed))


@lru_cache(maxsize=1)
def example_line(model: Model) -> str:
    """Two of the model's own findings, as they could be typed. Empty if it has none with a short name."""
    findings = (each for each in model.questions if each.no is not None and each.evidence and not each.test)
    names = (min((each.wording, *each.other_words[:1]), key=len) for each in findings)
    short = list(islice((name.lower() for name in names if len(name) <= _LONGEST_EXAMPLE and name[-1:].isalpha()), 2))
    return ", no ".join(short) if model.language.startswith("en") else "".join(short[:1])


def _joined(model: Model, text: str, most: int) -> list[Mention]:
    """In `no fever or cough`, the `no` is for both."""
    matches, (first, *rest) = find_findings(model, text, most), _CONJUNCTION.split(text)
    if matches or not rest:
        return [Mention(text.strip(), matches)]
    pieces = [first.strip()]
    for conjunction, piece in zip(rest[::2], rest[1::2], strict=True):
        denied = conjunction.lower() in ("or", "nor") and _NEGATIONS.intersection(words_of(pieces[-1]))
        pieces.append(f"no {piece}" if denied else piece.strip())
    return [Mention(piece, find_findings(model, piece, most)) for piece in pieces if piece]


def _with_value(index: "_Index", name: str, value: str) -> Iterator[_Hit]:
    """`TSH 12.5`, or `45 years`, where the unit alone names the question."""
    words = index.words(name)
    if any(word.typed in _NEGATIONS for word in words) or not (words or any(map(str.isalpha, value))):
        return
    for each in index.numbers:
        question = each.question
        if all(word.starts_a_word_of(each.names) for word in words):
            with suppress(AnswerError):
                typed, corrected = check_number(question, value), any(word.corrected for word in words)
                if words or (question.scale and question.scale.unit and holds_words(fold(value), question.scale.unit)):
                    sure, meant = not typed.query, typed.meanings[0]
                    answer, label, doubted = (meant.text, meant.label, "") if sure else (None, f"{value}?", value)
                    match = Match(question.id, question.wording, answer, label, doubted.strip(), corrected)
                    yield _rank(_Closeness.VALUE, each, words), match


def _by_words(index: "_Index", text: str) -> Iterator[_Hit]:
    words = index.words(text)
    telling = [word for word in words if word.typed not in _NEGATIONS and word.typed not in _FILLERS]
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
            yield _rank(closeness, each, words), Match(question.id, question.wording, answer, label, "", corrected)


def _rank(closeness: _Closeness, each: _Searchable, words: list[_Word]) -> tuple[int, ...]:
    """Whole words tell `hepatitis a` from `hepatitis b`, and `ear` from `early`."""
    unfinished = sum(not any(f" {form} " in each.everything for form in word.forms) for word in words)
    return closeness, unfinished, len(each.question.wording)


def _hits(each: _Searchable, words: list[_Word]) -> Iterator[tuple[_Closeness, int | None]]:
    """With the code of the answer that the words give, or None for the question as a whole."""
    question = each.question
    others = [word for word in words if not word.starts_a_word_of(each.names)]
    unexplained = [word for word in others if word.typed not in _NEGATIONS]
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
    elif not _NEGATIONS.isdisjoint((wording := fold(question.wording)).split()):
        # In `No appetite` or `Cough (yes/no)`, only the very phrase is sure to mean yes.
        is_quoted = any(a.typed in _NEGATIONS and f" {a.typed} {b.typed}" in wording for a, b in pairwise(words))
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
            self.questions.append(
                _Searchable(
                    question, names, labels, "".join([names, plain(f"{question.help} {test_name(question)}"), *labels])
                )
            )
        self.numbers = [each for each in self.questions if each.question.scale]
        self._text = "".join(each.everything for each in self.questions)

    def words(self, typed: str) -> list[_Word]:
        return [self._word(word) for word in words_of(typed)]

    def _word(self, word: str) -> _Word:
        forms = tuple({word, respelt(word)})
        if word in _NEGATIONS or word in _FILLERS or any(form in self._text for form in forms):
            return _Word(word, forms)
        return _Word(word, tuple({near for form in forms for near in corrections(form, self._vocabulary)}), True)

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(self._text.split())


_index_of = lru_cache(maxsize=1)(_Index)


@lru_cache(maxsize=1)
def _diagnoses_of(model: Model) -> dict[str, str]:
    return {diagnosis.name: searchable(f"{diagnosis.name} {diagnosis.code}") for diagnosis in model.diagnoses}
