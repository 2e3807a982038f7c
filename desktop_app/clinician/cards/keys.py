"""The keys that answer, on any keyboard."""

import string
import sys
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

DONT_KNOW_KEY, LATER_KEY, SEARCH_KEY, YES_KEY, NO_KEY, ENTER_KEY = "?", "L", "/", "Y", "N", "↵"
RESULTS_SHORTCUT, LANGUAGE_SHORTCUT = "Ctrl+T", "Ctrl+Shift+L"
PLAIN_KEYS = (
    ("The key shown on an answer", "1 to 9"),
    ("Yes, no", "Y, N"),
    ("In a list: tick, then don't know, then clear", "1 to 7"),
    ("In a list: none of these, or confirm the ticks", "Enter"),
    ("Don't know", "0 or ?"),
    ("Put off until later", "L"),
    ("Add a finding", "/"),
    ("Enter a test's results", RESULTS_SHORTCUT),
    ("The model's next language", LANGUAGE_SHORTCUT),
    ("Back to the recommended question", "Esc"),
    ("Move between controls, and within a chart or list", "Tab, arrows"),
)

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_DIGITS = {"none": "0", **dict(zip(_NUMBER_WORDS, string.digits, strict=True))}
_ON_A_MAC = sys.platform == "darwin"
_TOP_ROW: Sequence[int] = (
    (18, 19, 20, 21, 23, 22, 26, 28, 25, 29)
    if _ON_A_MAC
    else range(2, 12)
    if sys.platform == "win32"
    else range(10, 20)
)
"""The system's codes for the keys 1 to 9 and 0, whatever the layout prints on them."""
_AZERTY_TOP_ROW = tuple("&é\"'(-è_çà")
_COMMANDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier


def keys_for(labels: Sequence[str]) -> list[str]:
    """1, 2, 3…, unless the answers are numbers themselves: the key 2 must never give the answer "1" or "One"."""
    digits = [_DIGITS.get(label.casefold()) for label in labels]
    if all(digits) and len(labels) > 1:
        labels = list(filter(None, digits))
    if all(len(label) == 1 and label in string.digits for label in labels) and len(set(labels)) == len(labels):
        return list(labels)
    numbered = any(label[:1].isdigit() and label[0] != str(place) for place, label in enumerate(labels, 1))
    return list((string.ascii_uppercase if numbered else string.digits[1:])[: len(labels)])


def key_of(event: QKeyEvent) -> str:
    """The key as a button shows it, or "" if it types nothing. The top row gives digits, with or without Shift."""
    text = event.text()
    if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        return ENTER_KEY
    if len(text) != 1 or text.isspace() or not text.isprintable() or event.modifiers() & _COMMANDING:
        return ""
    if text.isdecimal():
        return str(int(text))
    if text in (DONT_KNOW_KEY, "؟", "？", SEARCH_KEY):
        return SEARCH_KEY if text == SEARCH_KEY else DONT_KNOW_KEY
    code = event.nativeVirtualKey() if _ON_A_MAC else event.nativeScanCode()
    if code in _TOP_ROW:
        return str((_TOP_ROW.index(code) + 1) % 10)
    if not code and text in _AZERTY_TOP_ROW:  # keyboards on the screen send no code
        return str((_AZERTY_TOP_ROW.index(text) + 1) % 10)
    return text.upper()
