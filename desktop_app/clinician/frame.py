"""The strips above and below the cards."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from core.consultation.case import CaseState, state_of
from core.consultation.finishing import STATE_WORDS
from core.consultation.overview import awaited, model_title
from core.facts import HOLDS_PATIENT_DATA
from core.support.phrases import DISCLAIMER, moment, plural, shorten
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button, menu_button, row
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, set_role, tooltip

_DEMONSTRATION = "This example is a demonstration, not for patient care."
_LINES_FOR_THE_CASE = 15
"""A width, in heights of a line of text."""


class Header(QWidget):
    """On the left the model, and on the right the case."""

    def __init__(self, consultation: Consultation, may_build: bool) -> None:
        super().__init__()
        self._consultation, self._may_build = consultation, may_build
        self.model = Line("NextDx", "long-title")
        self.size_of_model = Line(role="muted")
        self.about = button("About this model", role="link")
        self.models = button("Other models", role="link")
        self.build = button("Build a model…", role="link")
        self.reference, self.state = Line(role="strong"), Line(role="muted")
        self.save, self.finish, self.report = button("Save"), button("Finish"), menu_button("Report")
        self.save.setToolTip(tooltip("Give the case a reference or a note"))
        self.finish.setToolTip(tooltip("Record your own diagnosis"))
        self.cases, self.new_case = button("Cases"), button("New case")
        left = self.model, self.size_of_model, self.about, self.models, self.build
        right = self.reference, self.state, self.save, self.finish, self.report, self.cases, self.new_case
        layout = row(*left, None, *right)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.build.setVisible(may_build)
        self._enable(False)
        consultation.saved.connect(self._show_case)

    def show_model(self) -> None:
        model = self._consultation.model
        self.model.setText(model_title(model))
        self.size_of_model.setText(plural(model.training.cases, "case"))
        self._enable(True)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _enable(self, has_case: bool) -> None:
        for each in (self.about, self.new_case, self.save, self.finish, self.report):
            each.setEnabled(has_case)

    def _show_case(self) -> None:
        case = self._consultation.case
        state = state_of(case.outcome, awaited(case.interview))
        self.reference.setText(shorten(case.reference, 24))
        self.state.setText("" if state is CaseState.OPEN else STATE_WORDS[state])

    def _fit(self) -> None:
        """A narrow window gives up what the Model menu has too. Room for the case is kept, so that nothing moves."""
        always = self.save, self.finish, self.report, self.cases, self.new_case
        room = self.width() - _LINES_FOR_THE_CASE * self.fontMetrics().height() - sum(map(_width, always))
        self.model.setMaximumWidth(max(room, _width(self.about)))
        room -= _width(self.model)
        for each in (self.about, self.models, *[self.build] * self._may_build, self.size_of_model):
            room -= _width(each)
            each.setVisible(room >= 0)


def _width(widget: QWidget) -> int:
    return widget.sizeHint().width() + 8


class Footer(QWidget):
    """On the left, a standing caution, or what has just happened. On the right, whether the case is saved."""

    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.message, self.case = Line(role="small"), Line(role="small")
        self.case.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.activity = QProgressBar(minimum=0, maximum=0)
        self.activity.setAccessibleName("Opening")
        self.activity.setFixedWidth(120)
        self.cancel = button("Cancel", role="link")
        layout = row(self.activity, self.cancel, self.message, self.case)
        layout.setContentsMargins(6, 0, 6, 0)
        layout.setStretch(2, 3)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.case.setContentsMargins(0, 5, 0, 5)  # as tall as Cancel, so that nothing moves when that appears
        self._standing = DISCLAIMER
        self.show_busy("")
        consultation.saved.connect(self._show_case)

    def show_model(self, is_example: bool) -> None:
        holds_patient_data = self._consultation.model.training.holds_patient_data
        self._standing = " ".join(
            [*[HOLDS_PATIENT_DATA] * holds_patient_data, *[_DEMONSTRATION] * is_example, DISCLAIMER]
        )
        self._show_case()

    def say(self, news: str) -> None:
        """Until the case next changes."""
        set_role(self.message, "eyebrow" if news else "small")
        self.message.setText(news or self._standing)
        if news:
            announce(self, news)

    def show_busy(self, doing: str) -> None:
        self.activity.setVisible(bool(doing))
        self.cancel.setVisible(bool(doing) and self._consultation.is_open)
        self.say(doing)

    def _show_case(self) -> None:
        case, unsaved = self._consultation.case, self._consultation.save_problem
        set_role(self.case, "error" if unsaved else "small")
        self.case.setText(
            "New case" if case.is_empty else f"{'Not saved' if unsaved else 'Saved'} · started {moment(case.started)}"
        )
        if self.activity.isHidden():
            self.say("")
