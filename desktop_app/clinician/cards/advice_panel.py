"""Whether to stop, and why. Its height is fixed, so that the chart above it never moves."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout, QWidget

from core.consultation.advice import Advice, Verdict
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button, column, row, scrolling
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, Text, set_role

_LOOKS = {
    Verdict.GO_ON: "advice-quiet",
    Verdict.CONFIDENT: "notice-good",
    Verdict.INCONCLUSIVE: "notice-warning",
    Verdict.HELD_BACK: "notice-error",
}


class AdvicePanel(QFrame):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self._announced = Verdict.GO_ON
        self.headline = Line(role="strong")
        self.check = button("Check the oddest answer", self._check_oddest, "link")
        self.warning = Text(role="caution")
        self.reason = Text(role="note")
        words = QWidget()
        lines = column(words, spacing=2)
        lines.addWidget(self.warning)
        lines.addWidget(self.reason)
        lines.addStretch()
        self.words = scrolling(words)
        self.words.setAccessibleName("The reason for the advice")
        top = row(self.headline, self.check)
        top.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 6, 8, 4)
        layout.setSpacing(1)
        layout.addLayout(top)
        layout.addWidget(self.words, 1)
        self.headline.setContentsMargins(0, 4, 0, 4)  # as tall as the button that may come beside it
        self.setAccessibleName("Advice")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        consultation.judged.connect(self._show)

    def sizeHint(self) -> QSize:
        return QSize(0, 24 + round(4.9 * self.fontMetrics().height()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _show(self) -> None:
        judgement = self._consultation.judgement
        advice = judgement.advice if judgement else Advice(Verdict.GO_ON, "No advice", "It could not be worked out.")
        if advice.warning or advice.verdict not in (Verdict.GO_ON, self._announced):
            announce(self, advice.text)
        self._announced = advice.verdict
        # A stop that the model's own doubt undermines must not look like an all-clear.
        doubtful = advice.warning and advice.verdict is not Verdict.HELD_BACK
        set_role(self, "notice-warning" if doubtful else _LOOKS[advice.verdict])
        self.headline.setText(advice.headline)
        self.warning.setText(advice.warning)
        self.warning.setVisible(bool(advice.warning))
        self.check.setVisible(advice.oddest is not None)
        self.reason.setText(f"{advice.reason} {advice.track_record}".strip())
        self.setAccessibleDescription(advice.text)

    def _check_oddest(self) -> None:
        if judgement := self._consultation.judgement:
            self._consultation.pick(judgement.advice.oddest)
