"""Past cases after their text has been read: what training and validation work on."""

from dataclasses import dataclass, replace

import numpy as np

from core.progress import SILENT, Progress
from core.questionnaire import Questionnaire
from core.support.arrays import UNANSWERED, Floats, Ints


@dataclass(frozen=True, eq=False)
class Values:
    """One question's value in every case. Tables repeat few values, so each is held, and later binned, once."""

    distinct: Floats
    """(levels,) values as `Question.value_of` gives them; NaN is unknown. Any order, repeats allowed."""
    index: Ints
    """(cases,) places in `distinct`, in the smallest integer type that fits."""

    @property
    def values(self) -> Floats:
        return self.distinct[self.index]


@dataclass(frozen=True, eq=False)
class PastCases:
    questionnaire: Questionnaire
    columns: tuple[Values, ...]
    """One for each question."""
    diagnoses: tuple[str, ...]
    """Commonest first. Empty when the table has no diagnosis column."""
    labels: Ints
    """(cases,) places in `diagnoses`, or UNANSWERED."""
    rows: Ints
    """(cases,) row numbers as the analyst sees them in the file."""
    patients: Ints | None = None
    """(cases,) equal for rows of one patient, which must stay in one fold."""
    sites: Ints | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def counts(self) -> Ints:
        """Cases of each diagnosis."""
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.diagnoses))

    def take(self, chosen: Ints) -> "PastCases":
        """A subset that keeps every question and diagnosis, even one that it has no case of."""
        return replace(
            self,
            columns=tuple(Values(column.distinct, column.index[chosen]) for column in self.columns),
            labels=self.labels[chosen],
            rows=self.rows[chosen],
            patients=None if self.patients is None else self.patients[chosen],
            sites=None if self.sites is None else self.sites[chosen],
        )

    def codes(self, questionnaire: Questionnaire, progress: Progress = SILENT) -> Ints:
        """(cases, questions), binned by a questionnaire with the same questions. What does not apply is unanswered."""
        narrow = all(question.width <= np.iinfo(np.int8).max for question in questionnaire)
        columns = np.empty((len(questionnaire), len(self)), dtype=np.int8 if narrow else np.int16)
        for place, (question, column) in enumerate(zip(questionnaire, self.columns, strict=True)):
            progress.report(place / len(columns))
            columns[place] = question.codes_of(column.distinct).take(column.index)
        codes = np.ascontiguousarray(columns.T)
        if questionnaire.parents:
            excluded = questionnaire.applicability(len(self), lambda place: self.columns[place].values).excluded
            codes[excluded] = UNANSWERED
        return codes
