"""Where the interview stands, at a glance and in words."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy, QVBoxLayout, QWidget

from core.consultation.advice import Advice
from core.interview.stopping import Phase, Verdict
from desktop_app.clinician.consultation import Consultation
from desktop_app.support.theme import theme
from desktop_app.widgets.controls import button, column, row, scrolling
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, Text, set_role

_NO_ADVICE = Advice(Verdict.GO_ON, Phase.NARROWING, "No advice", "It could not be worked out.")
_LOOKS = {
    Phase.NARROWING: "advice-quiet",
    Phase.CONFIRMING: "advice-confirming",
    Phase.CONFIRMED: "notice-good",
    Phase.WAITING: "advice-waiting",
    Phase.FITS_NOTHING: "advice-odd",
}
_SIGNS: dict[Phase, list[list[tuple[float, float]]]] = {
    Phase.NARROWING: [[(-0.4, -0.35), (0.4, -0.35)], [(-0.25, 0), (0.25, 0)], [(-0.1, 0.35), (0.1, 0.35)]],
    Phase.CONFIRMED: [[(-0.42, 0.02), (-0.12, 0.32), (0.42, -0.3)]],
    Phase.WAITING: [[(0, -0.5), (0, 0), (0.35, 0.22)]],
    Phase.FITS_NOTHING: [[(0, -0.48), (0, 0.1)], [(0, 0.45), (0, 0.46)]],
}
"""Strokes in a circle of radius 1: a funnel, a tick, a clock and an exclamation mark."""
_DASH = [[(-0.4, 0.0), (0.4, 0.0)]]


class _Sign(QWidget):
    """Each state has a shape of its own, so that colour is not the only signal."""

    def __init__(self) -> None:
        super().__init__()
        self.phase = Phase.NARROWING
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * (self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, phase = theme().palette, self.phase
        colours = {Phase.CONFIRMING: palette.accent, Phase.CONFIRMED: palette.accent, Phase.FITS_NOTHING: palette.text}
        colour, is_filled = QColor(colours.get(phase, palette.muted)), phase in (Phase.CONFIRMED, Phase.FITS_NOTHING)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, self.height() / 2)
            painter.scale(self.width() / 2.3, self.width() / 2.3)
            pen = QPen(colour, 0.18, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.setBrush(colour if is_filled else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QRectF(-1, -1, 2, 2))
            if phase is Phase.CONFIRMING:  # a target
                painter.setBrush(colour)
                painter.drawEllipse(QRectF(-0.35, -0.35, 0.7, 0.7))
                return
            pen.setColor(QColor(palette.card) if is_filled else colour)
            pen.setWidthF(0.24 if is_filled else 0.18)
            painter.setPen(pen)
            for stroke in _SIGNS.get(phase, _DASH):
                painter.drawPolyline([QPointF(*point) for point in stroke])


class AdvicePanel(QFrame):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self._shown = _NO_ADVICE
        self.sign, self.headline = _Sign(), Line(role="strong")
        self.check = button("Check the oddest answer", self._check_oddest, "link")
        self.urgent, self.warning, self.reason = Text(role="urgent"), Text(role="caution"), Text(role="note")
        words = QWidget()
        lines = column(words, spacing=2)
        for each in (self.urgent, self.warning, self.reason):
            lines.addWidget(each)
        lines.addStretch()
        self.words = scrolling(words)
        self.words.setAccessibleName("The reason for the advice")
        top = row(self.sign, self.headline, self.check, spacing=7)
        top.setStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(12, 6, 8, 4)
        layout.setSpacing(1)
        layout.addLayout(top)
        layout.addWidget(self.words, 1)
        self.headline.setContentsMargins(0, 4, 0, 4)  # as tall as the button that may come beside it
        self.setAccessibleName("Advice")
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)  # it is in English, whatever the model's language
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        consultation.judged.connect(self._show)

    def sizeHint(self) -> QSize:
        """Only long words, such as an urgent note, take rows from the chart."""
        line, words = self.fontMetrics().height(), self.words.widget()
        needed = words.heightForWidth(self.width() - 24) + line + 24 if words else 0
        return QSize(0, min(max(needed, 24 + round(5.3 * line)), 24 + 9 * line))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def _show(self) -> None:
        judgement = self._consultation.judgement
        advice, before = judgement.advice if judgement else _NO_ADVICE, self._shown
        is_news = advice.phase is not before.phase or bool(advice.urgent) > bool(before.urgent)
        if advice.warning or is_news:
            announce(self, advice.text)
        self._shown = advice
        is_grave = advice.urgent or advice.verdict is Verdict.HELD_BACK
        set_role(self, "notice-error" if is_grave else _LOOKS.get(advice.phase, "notice-warning"))
        self.sign.phase = advice.phase
        self.sign.update()
        self.headline.setText(advice.headline)
        for label, text in ((self.urgent, advice.urgent), (self.warning, advice.warning)):
            label.setText(text)
            label.setVisible(bool(text))
        self.check.setVisible(advice.oddest is not None)
        self.reason.setText(f"{advice.reason} {advice.track_record}".strip())
        self.words.verticalScrollBar().setValue(0)
        self.updateGeometry()
        self.setAccessibleDescription(advice.text)

    def _check_oddest(self) -> None:
        self._consultation.pick(self._shown.oddest)
