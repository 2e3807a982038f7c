"""The strips above and below the cards."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from core.consultation.overview import model_title
from core.support.phrases import DISCLAIMER, moment, plural, shorten
from desktop_app.clinician.consultation import Consultation
from desktop_app.widgets.controls import button, menu_button, row
from desktop_app.widgets.notice import announce
from desktop_app.widgets.text import Line, set_role

_DEMONSTRATION = "This example is a demonstration, not for patient care."


class Header(QWidget):
    def __init__(self, consultation: Consultation) -> None:
        super().__init__()
        self._consultation = consultation
        self.model = Line("NextDx", "long-title")
        self.size_of_model = Line(role="muted")
        self.about = button("About this model", role="link")
        self.models = button("Other models", role="link")
        self.build = button("Build a model…", role="link")
        self.cases, self.new_case, self.save = button("Cases"), button("New case"), button("Save")
        self.report = menu_button("Report")
        left = self.model, self.size_of_model, self.about, self.models, self.build
        layout = row(*left, None, self.cases, self.new_case, self.save, self.report)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)
        self._enable(False)

    def show_model(self, file_name: str) -> None:
        model = self._consultation.model
        self.model.setText(model_title(model) if model.facts.name else file_name)
        self.size_of_model.setText(plural(model.training.cases, "case"))
        self._enable(True)

    def _enable(self, has_case: bool) -> None:
        for each in (self.about, self.new_case, self.save, self.report):
            each.setEnabled(has_case)


class Footer(QWidget):
    """On the left, a standing caution, or what has just happened. On the right, which case this is."""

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
        self._standing = f"{_DEMONSTRATION} {DISCLAIMER}" if is_example else DISCLAIMER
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
        name = shorten(case.reference, 30) or f"Case of {moment(case.started)}"
        set_role(self.case, "error" if unsaved else "small")
        self.case.setText("New case" if case.is_empty else f"{name} · {'not saved' if unsaved else 'saved'}")
        if self.activity.isHidden():
            self.say("")
