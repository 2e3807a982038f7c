"""A form's labels as plain wording: without markup, piped answers, and the numbers of its questions."""

import html
import re

from core.support.quantities import DURATIONS
from core.tables.columns.questions import split_unit

PIPED = "…"
"""In place of an earlier answer that the form would quote."""
_HIDDEN = re.compile(r"<(style|script)\b.*?</\1>|<!--.*?-->", re.IGNORECASE | re.DOTALL)
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|sup|sub|small|mark)\b(?:\s[^<>]*)?>", re.IGNORECASE)
_TAG = re.compile(r"""</?[a-z][a-z0-9:]*(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>]+))*\s*/?>""", re.IGNORECASE)
_MARKDOWN = (
    (re.compile(r"^\s*#{1,6}(?:\s+|(?=[^\W\d_]))(?!of\b)", re.MULTILINE), ""),
    (re.compile(r"\[([^\[\]]+)\]\((?:https?|mailto):[^()\s]*\)"), r"\1"),
    (re.compile(r"(?<!\\)(\*\*|__)(?![_*])(.+?)\1", re.DOTALL), r"\2"),
    (re.compile(r"(?<![\w\\])([*_])(?![\s_*])(.+?)(?<![\s\\])\1(?!\w)", re.DOTALL), r"\2"),
    (re.compile(r"\\([*_#\\])"), r"\1"),
)
_NUMBERING = re.compile(
    r"[(\[][A-Za-z_]{0,8}\d[\w.-]*[)\]][.:]?\s+|[A-Za-z]{0,3}\d+(?:[._]\d+)*[a-z]?[.)]\s+|Q?\d+(?:\.\d+)*[a-z]?(?::|\s[-–])\s+(?!\d)"
    r"|(?:[A-Z]{0,3}\d+(?:[._]\d+)+[a-z]?|Q\d+[a-z]?)\s+(?=[A-Z¿\[][^A-Z])"
)
_DURATION = re.compile(r"(?:^|[?:] |\bin |\bin completed |\()(\w+)\W*$|\bhow many (\w+)", re.IGNORECASE)
_REFUSAL = re.compile(r"refus|declin|prefer not|recus|rechaz|rehus|verweig|kataa", re.IGNORECASE)
_DONT_KNOW = re.compile(r"know|\bdk\b|sa(?:it|is|be)|wei[sß]|jui\b", re.IGNORECASE)


def without_html(text: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", _INLINE_TAG.sub("", _HIDDEN.sub(" ", text)))).split())


def redcap_text(text: str) -> str:
    """`[name]` pipes an answer in, and `{name}` embeds a field."""
    text = re.sub(r"\{[a-z]\w*(?::icons)?\}", "", without_html(text))
    unit = split_unit(text)[1]
    piped = re.sub(r"(?:\[[a-z][a-z0-9_():-]*\])+", lambda found: found[0] if found[0][1:-1] == unit else PIPED, text)
    return " ".join(piped.split())


def xlsform_text(text: str) -> str:
    text = re.sub(r"\$\{[^{}]*\}", PIPED, text)
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    return without_html(text)


def without_number(wording: str, name: str) -> str:
    """`(Id10114) Was it…` or `2.1 Was it…` → Was it…. Square brackets around all of it only mean "do not read out"."""
    first, _, rest = wording.partition(" ")
    if first.strip("()[].:") == name and (first[0] in "([" or (rest and (first != name or _is_code(name)))):
        wording = rest
    if number := _NUMBERING.match(wording):
        wording = wording[number.end() :]
    return re.sub(r"^\[([^\[\]]*?):?\](?::|([?.]))?$", r"\1\2", wording.strip())


def unit_in(wording: str) -> tuple[str, str]:
    """The wording of a number, and its unit if it names one."""
    plain, unit = split_unit(wording)
    words = (word.lower() for found in _DURATION.findall(wording) for word in found)
    named = [word for word in words if word in DURATIONS]
    return plain, unit or "".join(named[:1])


def is_refusal(text: str) -> bool:
    return bool(_REFUSAL.search(text))


def is_dont_know(text: str) -> bool:
    """Of a text that is known to mean unknown, as "Refused" and "Not done" do too."""
    return bool(_DONT_KNOW.search(text))


def _is_code(name: str) -> bool:
    """`Id10114` is, but `Fever` may be the first word of its own question."""
    return bool(re.search(r"\d\d|_", name))
