"""Follow-ups that the table suggests, offered for review."""

from core.conditions import questions_named
from core.support.phrases import plural
from core.tables.dictionary.skip_logic import SkipGuess, accept_guesses, guess_skip_logic
from core.tables.table import Table
from desktop_app.analyst.draft import Draft
from desktop_app.analyst.parts.activity import Activity
from desktop_app.analyst.question_editor.skip_logic import SkipLogicSheet
from desktop_app.support.jobs import Jobs
from desktop_app.widgets.controls import button, row
from desktop_app.widgets.notice import Notice


class FollowUpOffer(Notice):
    def __init__(self, draft: Draft, activity: Activity) -> None:
        super().__init__()
        self._draft, self._activity, self._jobs = draft, activity, Jobs(self)
        self._guessed_for: Table | None = None
        self._guesses: tuple[SkipGuess, ...] = ()
        self.review = button("Review…", self._review, "link")
        self.row.addLayout(row(self.review, button("Dismiss", lambda: self._show(()), "link")))

    def refresh(self) -> None:
        table, plan = self._draft.table, self._draft.plan
        if self._guessed_for is not table:
            self._guessed_for, self._guesses = table, ()
            # A plan that does not fit the table gets no guesses; training says what is wrong with it.
            self._jobs.start(lambda p: guess_skip_logic(table, plan, p), self._show, lambda _: None)
        self._show(self._guesses)

    def _open_guesses(self) -> list[SkipGuess]:
        plan = self._draft.plan
        used = {question.id for question in plan.used}
        return [
            guess
            for guess in self._guesses
            if used >= {guess.question, *questions_named(guess.condition)}
            and not plan.entry(guess.question).question.condition
        ]

    def _show(self, guesses: tuple[SkipGuess, ...]) -> None:
        self._guesses = guesses
        count = len(self._open_guesses())
        self.say(f"Found {plural(count, 'likely follow-up question')}." if count else "", "good")

    def _review(self) -> None:
        def accept(guesses: list[SkipGuess]) -> None:
            self._activity.attempt(lambda: self._draft.set_plan(accept_guesses(self._draft.plan, guesses)))

        SkipLogicSheet(self, self._draft.plan, self._open_guesses(), accept).open()
