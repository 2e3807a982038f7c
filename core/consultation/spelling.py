"""Words as search compares them: without case or accents, and however they are spelt."""

import re
import unicodedata
from collections.abc import Collection

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u0655]")
_PUNCTUATION = re.compile(r"[\x00-/:-@\[-`{-¿\u060c\u061b\u061f\u2000-\u206f\u3000-\u3003]")
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])")
_WHOLE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ة": "ه", "ى": "ي"})
# Both what is typed and what is searched are respelt, so a rule may make a word that nobody writes.
_RESPELLINGS = tuple(
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"[ao]e(?=[a-z])", "e"),  # anaemia, oedema
        (r"(?<=[a-z]{2})our", "or"),  # tumour
        (r"(?<=[tb])re(?=s?\b)", "er"),  # goitre
        (r"(?<=[iy])z", "s"),  # paralyzed
        (r"(?<=eu)k", "c"),  # leukocyte
        (r"(?<!\S)[\u0648\u0628]?\u0627\u0644(?=\S{3})", ""),  # the Arabic article
        ("ph", "f"),  # sulphate
        (r"(?<=\bgr)e(?=y)", "a"),
        (r"([a-z])\1", r"\1"),  # oedematous swelling, diarhea
    )
)
_SHORTEST_CORRECTED, _SHORTEST_TWICE_CORRECTED, _SAME_START = 4, 9, 4


def fold(text: str) -> str:
    """Plain lower-case words, each after a space. In scripts without spaces, every character is a word."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_WHOLE_LETTERS)
        text = _UNSPACED.sub(r" \1 ", text)
    return " " + " ".join(_PUNCTUATION.sub(" ", text.lower()).split())


def search_words(typed: str) -> list[str]:
    """What a folded text must contain, in any order, to match."""
    pieces = _PUNCTUATION.sub(" ", unicodedata.normalize("NFKC", typed)).split()
    return [word for piece in pieces if (word := fold(piece).strip())]


def respelt(folded: str) -> str:
    """The same for British and American spelling, and with or without an article that is joined on."""
    for pattern, plain in _RESPELLINGS:
        folded = pattern.sub(plain, folded)
    return folded


def searchable(text: str) -> str:
    """Folded, in its own spelling and the common one: a word that is half typed cannot be respelt."""
    folded = fold(text)
    common = respelt(folded)
    return f"{folded} " if common == folded else f"{folded}{common} "


def corrections(word: str, vocabulary: Collection[str]) -> list[str]:
    """The words, or starts of words, that are a slip of the finger away.

    Only a long word may have two slips, and not at its start: `hypertension` is no misspelling of `hypotension`.
    """
    from rapidfuzz import process  # only a misspelling pays for loading it
    from rapidfuzz.distance import OSA

    if len(word) < _SHORTEST_CORRECTED or not word.isalpha():
        return []
    sizes = [size for size in (len(word), len(word) + 1) if size > _SHORTEST_CORRECTED]
    starts = {known[:size] for known in vocabulary if known[0] == word[0] for size in sizes}
    for candidates in (vocabulary, starts):
        most = 2 if len(word) >= _SHORTEST_TWICE_CORRECTED else 1
        near = process.extract(word, list(candidates), scorer=OSA.distance, score_cutoff=most, limit=None)
        found = [known for known, slips, _ in near if slips < 2 or known[:_SAME_START] == word[:_SAME_START]]
        if found:
            return found
    return []
