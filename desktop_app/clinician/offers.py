"""What the window offers as a case begins. Each waits for a click, and none takes the keyboard."""

from collections.abc import Callable

from core.consultation.overview import prevalence_note
from core.support.phrases import moment, plural
from core.workstation.choices import Inheritance
from desktop_app.clinician.opening import OpenedCase
from desktop_app.widgets.controls import button
from desktop_app.widgets.notice import Notice


class Offer(Notice):
    def __init__(self, action: str, act: Callable[[], object]) -> None:
        super().__init__(closable=True)
        self.action = button(action, act, "link")
        self.row.insertWidget(1, self.action)


def last_case_offer(opened: OpenedCase) -> str:
    """Without the reference or the diagnosis, which the next patient could read."""
    if opened.last_case is None:
        return ""
    _, heading = opened.last_case
    return f"This is a new case. The last one, of {moment(heading.started)}, has {plural(heading.answered, 'answer')}."


def prevalence_offer(opened: OpenedCase) -> str:
    return {
        Inheritance.NONE: "",
        Inheritance.KEPT: f"This build of the model keeps your figures. {prevalence_note(opened.case.interview)}",
        Inheritance.LOST: "The local prevalence that you typed for another build is not in use with this model.",
    }[opened.inheritance]
