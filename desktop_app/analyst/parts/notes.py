"""A list of sentences that takes little room however long it is."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPlainTextEdit

from core.support.phrases import shorten
from desktop_app.widgets.controls import button
from desktop_app.widgets.notice import Kind, Notice
from desktop_app.widgets.sheet import Sheet

_MOST_SHOWN = 3
_MOST_LETTERS = 390


class Paragraphs(QPlainTextEdit):
    """Read-only, and quick at any length."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setProperty("role", "bare")

    def fill(self, sentences: Sequence[str]) -> None:
        self.setPlainText("\n\n".join(sentences))


class Notes(Notice):
    """Shows the beginning, and the whole on request."""

    def __init__(self, title: str, kind: Kind = "info", closable: bool = False) -> None:
        super().__init__()
        self._title, self._kind = title, kind
        self.sentences: Sequence[str] = ()
        self.more = button("Show all", self._show_all, "link")
        self.row.addWidget(self.more)
        if closable:
            self.row.addWidget(button("Dismiss", self.clear, "link"))

    def show_notes(self, sentences: Sequence[str]) -> None:
        first = sentences[:_MOST_SHOWN]
        self.sentences, shown = sentences, [shorten(text, _MOST_LETTERS // len(first)) for text in first]
        self.more.setVisible(shown != list(sentences))
        self.more.setText(f"Show all {len(sentences):,}" if len(sentences) > len(first) else "Show all")
        self.say("\n".join(shown), self._kind)

    def _show_all(self) -> None:
        sheet = Sheet(self, self._title)
        text = Paragraphs(self._title)
        text.fill(self.sentences)
        sheet.body.addWidget(text, 1)
        sheet.add_buttons()
        sheet.open()
