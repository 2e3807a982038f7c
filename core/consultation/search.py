"""Type-ahead search, indifferent to case, accents and the order of words."""

import heapq
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from core.interview.state import Interview
from core.model import Model
from core.question import Question

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652]")
_PUNCTUATION = re.compile(r"[\x00-/:-@\[-`{-¿\u2000-\u206f\u3000-\u3003]")
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")
_WHOLE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})


@dataclass(frozen=True)
class Match:
    question_id: str
    wording: str
    answer: str | None = None
    """The code of the answer that the typed words named, if they named one."""
    label: str = ""

    @property
    def title(self) -> str:
        return f"{self.wording} — {self.label}" if self.label else self.wording


@dataclass(frozen=True)
class _Searchable:
    question: Question
    wording: str
    labels: tuple[str, ...]
    everything: str


def fold(text: str) -> str:
    """Plain lower-case words, each after a space. In scripts without spaces, every character is a word."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_WHOLE_LETTERS)
        text = _UNSPACED.sub(r" \1 ", text)
    return " " + " ".join(_PUNCTUATION.sub(" ", text.lower()).split())


def words_of(typed: str) -> list[str]:
    """What a folded text must contain, in any order, to match."""
    pieces = _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", typed)).split()
    return [word for piece in pieces if (word := fold(piece).strip())]


def find_findings(model: Model, text: str, most: int = 20) -> list[Match]:
    """Questions by their wording, help or id, and answers by their labels too, as in `itch sev`. Best first."""
    words = words_of(text)
    if not words:
        return []
    candidates = _findings_of(model)
    for word in words:
        candidates = [each for each in candidates if word in each.everything]
    hits = (
        (closeness, len(each.wording), place, code)
        for place, each in enumerate(candidates)
        for closeness, code in _hits(each, words)
    )
    return [_match(candidates[place].question, code) for _, _, place, code in heapq.nsmallest(most, hits)]


def find_diagnoses(interview: Interview, text: str = "") -> list[tuple[str, float]]:
    """(name, probability) of the diagnoses whose name or code matches, likeliest first."""
    words, folded = words_of(text), _diagnoses_of(interview.model)
    return [item for item in interview.posterior.items() if all(word in folded[item[0]] for word in words)]


def _hits(each: _Searchable, words: list[str]) -> Iterator[tuple[int, int]]:
    """(closeness, code) with the closest lowest, and a code of -1 for the question as a whole."""
    others = [word for word in words if f" {word}" not in each.wording]
    named = [code for code, label in enumerate(each.labels) if others and all(f" {word}" in label for word in others)]
    if named:
        for code in named:
            yield (1 if len(others) < len(words) else 3), code
    elif not others:
        yield 0, -1
    else:
        yield (2 if all(word in each.wording for word in others) else 4), -1


def _match(question: Question, code: int) -> Match:
    if code < 0:
        return Match(question.id, question.wording)
    return Match(question.id, question.wording, question.answers[code].code, question.answers[code].label)


@lru_cache(maxsize=1)
def _findings_of(model: Model) -> list[_Searchable]:
    folded = {label: fold(label) for label in {answer.label for q in model.questions for answer in q.answers}}
    searchables = []
    for question in model.questions:
        wording, labels = fold(question.wording), tuple(folded[answer.label] for answer in question.answers)
        everything = "".join([wording, fold(f"{question.id} {question.help}"), *labels])
        searchables.append(_Searchable(question, wording, labels, everything))
    return searchables


@lru_cache(maxsize=1)
def _diagnoses_of(model: Model) -> dict[str, str]:
    return {diagnosis.name: fold(f"{diagnosis.name} {diagnosis.code}") for diagnosis in model.diagnoses}
