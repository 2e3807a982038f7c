"""A line of findings as a clinician jots it down: `cough, no fever or rash. TSH 12.5`."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from core.consultation.search import NEGATIONS, Match, find_findings
from core.consultation.spelling import search_words
from core.model import Model

_JOINTS = tuple(
    re.compile(f"({pattern})", re.IGNORECASE)
    for pattern in (
        r"(?:[;；؛。\n]|\.(?=\s|$)|[、،]|(?<!\d)[,，]|[,，](?!\d))(?:\s*(?:and|but|n?or)\s)?",
        r"\s(?:and|but|n?or|with|&)\s|/",
        rf"\s(?=(?:{'|'.join(NEGATIONS)})\s)",
    )
)
"""Punctuation always parts findings. The others do where the words on both sides name no one finding together."""
_LISTING, _ALTERNATIVE = re.compile(r"[,，、،]?\s*(and|&)?", re.IGNORECASE), re.compile(r".*\bn?or|/", re.IGNORECASE)
_SHORTHAND = tuple(
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in (
        (r"\b(\d+)[ -]?(?:y/?o|y\.o\.?|years?[ -]old)(?!\w)", r"age \1,"),
        (r"(?:^|(?<=[,;] ))(\d{1,3})([mf])\b", r"age \1, \2"),
        (r"\b(?:man|boy|gentleman)\b", "male"),
        (r"\b(?:woman|girl|lady)\b", "female"),
        (r"\bw/o\b|\b(?:does|do|did|has|have|is)n['’]t\b", "no"),
        (r"(?<!\w)[-−](?=[^\W\d])(?!ve\b)", "no "),
        (r"(?<=[^\W\d]) ?(?:[-−](?=\s*(?:$|[,;]))|[-−]ve\b)", " no"),
    )
)
_ASIDE = re.compile(r"\s(?:for|since)\s.*\d.*$|\bhistory of\b", re.IGNORECASE)
_RUN_TOGETHER = re.compile(r"(?<=[^\W\d])(?=\d+(?:[.,]\d+)?$)")
_PAIR = re.compile(r"(.*?)\s*(\d+)\s*/\s*(\d+)\D*")
_MOST_WORDS = 6
"""In one of several findings that have only spaces between them."""
_AFFIRMATIONS = frozenset(("has", "have", "with", "present", "positive", "yes"))
_LONGEST_EXAMPLE = 16


@dataclass(frozen=True)
class Mention:
    """The words typed for one finding, and what they may mean, best first."""

    text: str
    matches: list[Match]

    @property
    def is_sure(self) -> bool:
        """Its best meaning needs no look at the others."""
        if not self.matches or self.matches[0].corrected:
            return False
        return not any(other.fit == self.matches[0].fit for other in self.matches[1:2])


def mentions(model: Model, text: str) -> list[Mention]:
    """Each finding in the text, unless one finding's wording has the commas itself."""
    for pattern, plain in _SHORTHAND:
        text = pattern.sub(plain, text)
    whole, parts = _mention(model, text), _split(model, text, "", 0)
    best = {mention.matches[0].question_id for _, mention in parts if mention.matches}
    return [whole] if whole.matches and len(best) < len(parts) else _with_denials(model, parts)


def complaint_in(model: Model, found: list[Mention]) -> Match | None:
    """The first finding as an answer to a presenting-complaint question, which is evidence of its own."""
    for match in found[0].matches if found else ():
        question = model.questionnaire[match.question_id]
        if question.ask_first and question.no is None and match.answer and not (question.scale or match.corrected):
            return match
    return None


@lru_cache(maxsize=1)
def example_line(model: Model) -> str:
    """Two of the model's own findings, as they could be typed. Empty if it has none with a short name."""
    findings = (each for each in model.questions if each.no is not None and each.evidence and not each.test)
    names = (min((each.wording, *each.other_words[:1]), key=len) for each in findings)
    short = list(islice((name.lower() for name in names if len(name) <= _LONGEST_EXAMPLE and name[-1:].isalpha()), 2))
    return ", no ".join(short) if model.language.startswith("en") else "".join(short[:1])


def _mention(model: Model, text: str) -> Mention:
    """`?fever` is no answer yet."""
    text = text.strip()
    readings = dict.fromkeys([text, _ASIDE.sub("", text), _RUN_TOGETHER.sub(" ", text)])
    matches = next(filter(None, (find_findings(model, each) for each in readings)), [])
    mention = Mention(text, matches)
    return _unanswered(mention) if text.startswith("?") or text.endswith("?") else mention


def _unanswered(mention: Mention) -> Mention:
    asked = {match.question_id: replace(match, answer=None, label="") for match in reversed(mention.matches)}
    return Mention(mention.text, [asked[each] for each in dict.fromkeys(m.question_id for m in mention.matches)])


def _parts(model: Model, text: str, joint: str, level: int) -> list[tuple[str, Mention]]:
    """Each with what joins it to the one before."""
    if not text.strip():
        return []
    mention, several = _mention(model, text), _pair(model, text)
    if not several and level == len(_JOINTS) and not mention.matches:
        several = _runs(model, text.split())
    if several:
        return list(zip([joint, *[" "] * len(several)], several, strict=False))
    if level == len(_JOINTS) or mention.matches:
        return [(joint, mention)]
    return _split(model, text, joint, level)


def _split(model: Model, text: str, joint: str, level: int) -> list[tuple[str, Mention]]:
    first, *rest = _JOINTS[level].split(text)
    pieces = [(joint, first), *zip(rest[::2], rest[1::2], strict=True)]
    return [part for before, piece in pieces for part in _parts(model, piece, before, level + 1)]


def _pair(model: Model, text: str) -> list[Mention]:
    """`BP 140/90` answers both of the questions that are read from one such cell."""
    if not (pair := _PAIR.fullmatch(text.strip())):
        return []
    found = []
    for place, number in enumerate(pair.groups()[1:]):
        parts = {question.id for question in model.questions if question.part_of and question.part_of[1] == place}
        own = [match for match in find_findings(model, f"{pair[1]} {number}") if match.question_id in parts]
        found.append(Mention(text.strip(), own))
    return found if all(each.matches for each in found) else []


def _runs(model: Model, words: list[str]) -> list[Mention]:
    """`cough fever TSH 3`, if it is all whole names of findings. `ear bleed` is not an ear ache and a nose bleed."""
    found: list[Mention] = []
    while words:
        tries = ((size, _mention(model, " ".join(words[:size]))) for size in range(min(len(words), _MOST_WORDS), 0, -1))
        size, mention = next(
            ((size, each) for size, each in tries if each.is_sure and each.matches[0].is_whole), (0, None)
        )
        if mention is None:
            return []
        found, words = [*found, mention], words[size:]
    return found


def _with_denials(model: Model, parts: list[tuple[str, Mention]]) -> list[Mention]:
    """`no fever, cough or rash` denies all three. In `no fever, cough`, the cough could be either, so it is asked."""
    found, is_denying, undecided = [mention for _, mention in parts], False, list[int]()
    for place, (joint, mention) in enumerate(parts):
        words, is_alternative = search_words(mention.text), _ALTERNATIVE.fullmatch(joint.strip())
        is_listed = is_alternative or ("\n" not in joint and _LISTING.fullmatch(joint.strip()))
        if is_denying and is_listed and _is_bare(model, mention, words):
            undecided.append(place)
            found[place] = _unanswered(mention)
            while is_alternative and undecided:
                at = undecided.pop()
                found[at] = _mention(model, f"no {found[at].text}")
        else:
            is_denying, undecided = not NEGATIONS.isdisjoint(words[:-1]), []
    return found


def _is_bare(model: Model, mention: Mention, words: list[str]) -> bool:
    """It names a finding, and says nothing about it."""
    if not (NEGATIONS | _AFFIRMATIONS).isdisjoint(words):
        return False
    if not mention.matches:
        return True
    best = mention.matches[0]
    question = model.questionnaire[best.question_id]
    return question.no is not None and (best.answer is None or question.yes is not None)
