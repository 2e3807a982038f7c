"""What a table leaves ambiguous, to be put to the analyst."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from core.errors import TableError
from core.tables.vocabulary import quoted

Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Alternative:
    code: str
    label: str
    """A few words, for a button."""
    effect: str
    setting: str
    """How to choose it outside the wizard, such as `use --rare keep` or `set its Type to option in a dictionary`."""


@dataclass(frozen=True)
class Topic:
    """One kind of ambiguity, and its words. In them, `{columns}` and the names of a decision's values are filled in."""

    code: str
    question: str
    evidence: str
    alternatives: tuple[Alternative, ...]
    heading: str = ""
    """The dictionary's heading that settles it for a column, if there is one."""


@dataclass(frozen=True)
class Decision(Generic[Settings]):
    """`Settings` are what it changes: the options that a file is read with, or the plan."""

    topic: Topic
    columns: tuple[str, ...]
    taken: str
    """The code of the alternative that is in force."""
    safe: bool
    """Whether `taken` may stand unconfirmed. If not, training stops until the analyst has chosen."""
    settle: Callable[[Settings, str], Settings] = field(compare=False)
    """The settings with the alternative of that code."""
    values: Mapping[str, object] = field(default_factory=dict)

    def say(self, words: str) -> str:
        """Any of its topic's sentences, with the values in it."""
        return words.format(columns=quoted(self.columns, 5), **self.values)

    @property
    def text(self) -> str:
        """For the terminal: the cause, and the setting for each alternative that is still to be had."""
        offered = [each for each in self.topic.alternatives if not self.safe or each.code != self.taken]
        remedies = [f'For "{each.label}", {each.setting}.' for each in offered]
        taken = [each.effect for each in self.topic.alternatives if each not in offered]
        return self.say(" ".join([self.topic.question, self.topic.evidence, *taken, *remedies]))


def require_settled(decisions: Iterable[Decision[Any]]) -> None:
    if open_ := [decision.text for decision in decisions if not decision.safe]:
        raise TableError("\n".join(open_))
