"""This user's saved cases as one table, for checking and retraining a model. docs/storage.md lists the columns."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from pathlib import Path

from core.consultation.case import CaseOutcome, RecordedAnswer
from core.consultation.overview import model_title
from core.errors import FileError
from core.files.case_file import CaseRecord, read_case, recorded
from core.files.model_file import fingerprint, load
from core.files.resuming import carry_answers, suits
from core.model import Model
from core.progress import SILENT, Progress
from core.question import Question
from core.support import case_columns as columns
from core.support.cell_text import spelling_key
from core.support.phrases import plural
from core.tables.formats.spreadsheets import write_spreadsheet
from core.workstation.case_store import CaseStore, copies_by_case
from core.workstation.library import find_model


@dataclass(frozen=True)
class CasesExported:
    cases: int
    diagnosed: int
    models: int
    """How many different models the table's cases belong to."""
    left_out: int
    """Cases of other models than the one asked for."""
    unreadable: int

    @property
    def text(self) -> str:
        remarks = {
            f"{plural(self.cases, 'case')}, {self.diagnosed:,} with a clinician's diagnosis.": True,
            f"They belong to {self.models} different models: export one model's cases to retrain it.": self.models > 1,
            f"Left out: {plural(self.left_out, 'case')} of other models.": self.left_out > 0,
            f"{plural(self.unreadable, 'damaged case')} could not be read.": self.unreadable > 0,
        }
        return " ".join(remark for remark, applies in remarks.items() if applies)


def export_cases(
    path: Path,
    store: CaseStore,
    model: Model | None = None,
    identifiable: bool = False,
    examples: Sequence[Path] = (),
    progress: Progress = SILENT,
) -> CasesExported:
    """With `model`, only the cases of its builds. `identifiable` adds the references and notes."""
    listed = store.find()
    builds = _Builds(model, examples)
    consultations = copies_by_case(listed)
    rows, left_out, unreadable = [], 0, sum(bool(case.problem) for case in listed)
    for done, (case_id, copies) in enumerate(consultations.items()):
        progress.report(done / len(consultations))
        try:
            records = [read_case(store.current(copy.path)) for copy in copies]
        except FileError:
            unreadable += 1
            continue
        record = next((each for each in records if not model or builds.of(each)), None)
        if record is None:
            left_out += 1
        elif (outcome := _last_diagnosis(records)) or record.answers:
            record = replace(record, outcome=outcome, saved=records[0].saved)
            rows.append((_about(case_id, record, identifiable), builds.answers(record)))
    if not rows:
        whose = f" of “{model_title(model)}”" if model else ""
        raise FileError(f"There are no saved cases{whose} in {store.folder}. Export as the user who saw the patients.")
    unknown = {question.id: _unknown_for(question) for each in builds.models for question in each.questions}
    unknown |= {name: columns.UNKNOWN for _, answers in rows for name in answers if name not in unknown}
    header = [*rows[0][0], *(f"{name} (question)" if name in rows[0][0] else name for name in unknown)]
    lines = ([*about.values(), *(answers.get(name) or unknown[name] for name in unknown)] for about, answers in rows)
    write_spreadsheet(path, [header, *lines], private=True)
    diagnosed = sum(bool(about[columns.DIAGNOSIS]) for about, _ in rows)
    return CasesExported(len(rows), diagnosed, len(builds.models) + len(builds.missing), left_out, unreadable)


class _Builds:
    """One build for all the cases of a model, since two builds may use one code for different answers."""

    def __init__(self, only: Model | None, examples: Sequence[Path]) -> None:
        self.models = [only.original or only] if only else []
        self.missing: set[str] = set()
        self._only, self._examples = only, examples
        self._found: dict[str, Model] = {}

    def of(self, record: CaseRecord) -> Model | None:
        """The first that suits. Cases come newest first, so that is the build which was used last."""
        stamp = record.model.fingerprint
        if stamp not in self._found and stamp not in self.missing:
            if known := next((model for model in self.models if _is_for(record, model)), None):
                self._found[stamp] = known
            elif not self._only and (installed := find_model(record, self._examples)):
                self.models.append(load(installed.path))
                self._found[stamp] = self.models[-1]
            elif not self._only:
                self.missing.add(stamp)
        return self._found.get(stamp)

    def answers(self, record: CaseRecord) -> dict[str, str]:
        """By question id. Empty where the answer was no evidence."""
        answers = record.answers
        if model := self.of(record):
            interview = model.interview(carry_answers(record, model, [])[0])
            dropped = [each for each in answers if each.question not in model.questionnaire and not self._only]
            answers = (*dropped, *(recorded(interview, question_id) for question_id in interview.replies))
        return {answer.question: _cell(answer) for answer in answers}


def _is_for(record: CaseRecord, model: Model) -> bool:
    own = record.model.fingerprint == fingerprint(model)
    return own or suits(record, model_title(model), {q.id for q in model.questions}, model.diagnosis_names)


def _last_diagnosis(copies: Sequence[CaseRecord]) -> CaseOutcome | None:
    """Whichever copy it was recorded in."""
    outcome = max((each.outcome for each in copies if each.outcome), key=lambda each: each.recorded, default=None)
    return outcome if outcome and outcome.diagnosis else None


def _about(case_id: uuid.UUID, record: CaseRecord, identifiable: bool) -> dict[str, str | float]:
    outcome = record.outcome
    return {
        columns.CASE: str(case_id),
        **({columns.REFERENCE: record.reference, columns.NOTE: record.note} if identifiable else {}),
        columns.SAVED: f"{record.saved.astimezone(UTC):%Y-%m-%dT%H:%M:%S.%fZ}",
        columns.MODEL: record.model.name,
        columns.ADVICE: record.verdict,
        columns.LEADER: record.leading,
        columns.PROBABILITY: round(record.probability, 6),
        columns.ASKED: record.answered,
        columns.CONFIRMED: ("yes" if outcome.confirmed else "no") if outcome else "",
        columns.DIAGNOSIS: outcome.diagnosis if outcome else "",
    }


def _cell(answer: RecordedAnswer) -> str:
    """A number is written as it was understood, however it was typed."""
    if answer.text is None or answer.set_aside:
        return ""
    return answer.text if answer.unit is None else answer.label.removesuffix(answer.unit).strip()


def _unknown_for(question: Question) -> str:
    taken = {spelling_key(text) for each in question.answers for text in (each.code, each.label, *each.spellings)}
    return "not asked" if columns.UNKNOWN in taken else columns.UNKNOWN
