"""The language of the model's wording. The button shows only when there is a choice."""

from functools import partial

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QMenu

from core.languages import language_name
from desktop_app.clinician.cards.keys import LANGUAGE_SHORTCUT
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import Button
from desktop_app.widgets.text import caption, tooltip


class LanguageButton(Button):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__(role="link")
        self._consultation = consultation
        self.setProperty("drops", True)
        self.setAccessibleName("Language of the questions")
        self.setToolTip(tooltip(f"The language of the questions ({LANGUAGE_SHORTCUT})"))
        self.choices = QMenu(self)
        self.choices.aboutToShow.connect(self._list)
        self.setMenu(self.choices)
        QShortcut(LANGUAGE_SHORTCUT, self, self._next, autoRepeat=False)
        consultation.changed.connect(self._show)

    def _show(self) -> None:
        model = self._consultation.model
        self.setText(caption(language_name(model.language)))
        self.setVisible(len(model.languages) > 1)

    def _list(self) -> None:
        model = self._consultation.model
        self.choices.clear()
        for code in model.languages:
            action = self.choices.addAction(
                caption(language_name(code)), partial(self._consultation.use_language, code)
            )
            action.setCheckable(True)
            action.setChecked(code == model.language)

    def _next(self) -> None:
        model = self._consultation.model
        self._consultation.use_language(
            model.languages[(model.languages.index(model.language) + 1) % len(model.languages)]
        )
