"""What the six steps have in common."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.widgets.controls import column

Action = tuple[str, Callable[[], object]]


class Page(QWidget):
    name = ""
    title = ""
    lead = ""

    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__()
        self.draft, self.activity = draft, activity
        self.body = column(self, spacing=12)

    def refresh(self) -> None:
        """Show the draft. Called only while this is the current page."""
        raise NotImplementedError

    def detail(self) -> str:
        """A few words for the list of steps. Called only once there is a table."""
        raise NotImplementedError

    def check(self) -> None:
        """Raises InputError if the analyst cannot go past this step."""

    def main_action(self) -> Action | None:
        """What the main button does, where that is not Next."""
        return None
