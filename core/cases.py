"""Past cases after their text has been read: what training and validation work on."""

from dataclasses import dataclass, replace

import numpy as np

from core.progress import SILENT, Progress
from core.questionnaire import Questionnaire
from core.support.arrays import UNANSWERED, Flags, Floats, Ints

FEW_PATIENTS = 5
"""Whatever fewer patients than this stand behind could give one of them away."""


def count_patients(groups: Ints, patients: Ints | None, size: int) -> Ints:
    """(size,) different patients in each group. A negative group is none, and without `patients` each row is one."""
    if patients is not None and len(patients) and np.bincount(patients).max() > 1:
        groups = np.unique(patients.astype(np.int64) * (size + 1) + groups + 1) % (size + 1) - 1
    return np.bincount(groups[groups >= 0], minlength=size)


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
class Subgroups:
    """The cases by one column, such as sex. Each name is that of enough patients to be stored."""

    column: str
    names: tuple[str, ...]
    index: Ints
    """(cases,) places in `names`, or UNANSWERED."""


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
    """(cases,) equal for rows of one patient, which stay in one fold and count once. None if each row is one."""
    sites: Ints | None = None
    """(cases,) places in `site_names`."""
    site_names: tuple[str, ...] = ()
    subgroups: tuple[Subgroups, ...] = ()
    whole: Flags | None = None
    """(cases,) true for a whole form, and false for a recorded interview. None if all are whole."""
    complete: bool = False
    """The analyst says that every patient has one of these diagnoses."""
    spellings: tuple[tuple[str, ...], ...] = ()
    """For each diagnosis, the codes that stand for it in the table. Empty if there are none."""
    other_columns: tuple[str, ...] = ()
    """The headers of the columns that no question reads."""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def counts(self) -> Ints:
        """Cases of each diagnosis."""
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.diagnoses))

    @property
    def patient_count(self) -> int:
        return len(self) if self.patients is None else int(np.count_nonzero(np.bincount(self.patients)))

    @property
    def patient_counts(self) -> Ints:
        """Patients with each diagnosis."""
        return count_patients(self.labels, self.patients, len(self.diagnoses))

    def take(self, chosen: Ints) -> "PastCases":
        """A subset that keeps every question and diagnosis, even one that it has no case of."""
        return replace(
            self,
            columns=tuple(Values(column.distinct, column.index[chosen]) for column in self.columns),
            labels=self.labels[chosen],
            rows=self.rows[chosen],
            patients=None if self.patients is None else self.patients[chosen],
            sites=None if self.sites is None else self.sites[chosen],
            subgroups=tuple(replace(each, index=each.index[chosen]) for each in self.subgroups),
            whole=None if self.whole is None else self.whole[chosen],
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
            codes[questionnaire.no_evidence(len(self), lambda place: self.columns[place].values)] = UNANSWERED
        return codes
