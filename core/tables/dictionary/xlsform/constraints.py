"""What an XLSForm says about a number: its range, and the codes that stand for don't know and refusal."""

import math
import re
from collections.abc import Iterator

from core.errors import TableError
from core.support.answer_words import says_unknown
from core.support.cell_text import format_number
from core.tables.dictionary.meaning import MIRRORED
from core.tables.dictionary.syntax import Term, parse
from core.tables.dictionary.wording import is_refusal
from core.tables.dictionary.xlsform.sheets import Field

_CODE = re.compile(r"(?<![\w.–-])(?<!to )(-?(?:9+[5-9]|88+|77+|66+)(?:\.9+)?|-[1-9])(?![\w–%-]|\.\d| to )")
_Range = tuple[float, float]


def limits_and_codes(field: Field) -> tuple[tuple[float | None, float | None], tuple[str, ...]]:
    """The code for "don't know" comes first."""
    ranges = list(_ranges(field))
    spans = [(low, high) for low, high in ranges if low != high] or [(-math.inf, math.inf)]
    low, high = min(span[0] for span in spans), max(span[1] for span in spans)
    alone = [a for a, b in ranges if a == b and not low <= a <= high]
    if 0 in alone:
        low, high = min(low, 0), max(high, 0)
    texts = (*field.hints.values(), *field.labels.values(), field.remarks)
    codes = [code for text in texts for code in _codes_in(text)]
    codes += [format_number(code) for code in sorted(alone, key=abs, reverse=True) if code]
    return (low if low > -math.inf else None, high if high < math.inf else None), tuple(dict.fromkeys(codes))


def _codes_in(hint: str) -> list[str]:
    """`For don't know, enter 99. For refused, enter 88.` names codes and meanings in the same order."""
    codes = _CODE.findall(hint)
    words = re.findall(r"[^\W\d]+(?:['’]\w+)?", hint) if codes else []
    phrases = (" ".join(words[start : start + size]) for start in range(len(words)) for size in (1, 2, 3, 4))
    first = next((p for p in phrases if (len(p) > 3 or p == "DK") and (says_unknown(p) or is_refusal(p))), None)
    return [] if first is None else codes[::-1] if is_refusal(first) else codes


def _ranges(field: Field) -> Iterator[_Range]:
    """One for each alternative of the constraint. What names another field sets no limit."""
    try:
        alternatives = parse(field.constraint).parts("or") if field.constraint else ()
    except TableError:
        return
    for alternative in alternatives:
        limits = [_range(term, field) for term in alternative.parts("and")]
        yield max(low for low, _ in limits), min(high for _, high in limits)


def _range(term: Term, field: Field) -> _Range:
    match term:
        case Term("call", relation, (Term("number") as left, Term("name") as right)) if relation in MIRRORED:
            return _range(Term("call", MIRRORED[relation], (right, left)), field)
        case Term("call", relation, (Term("name", name), Term("number", text))) if name in (".", field.name):
            limit, step = float(text), field.whole and relation in ("<", ">")
            low = limit + step if relation in ("=", ">", ">=") else -math.inf
            return low, limit - step if relation in ("=", "<", "<=") else math.inf
    return -math.inf, math.inf
