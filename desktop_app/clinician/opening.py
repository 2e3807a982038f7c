"""From a file, or from what was open last time, to a case that is ready to show. All of it runs in a job."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from core.consultation.case import Case
from core.consultation.search import find_findings
from core.errors import FileError, InputError
from core.files import case_file, model_file
from core.files.case_file import CaseRecord, resume, stamp_of
from core.interview.state import Interview
from core.model import Model
from core.workstation import recent
from core.workstation.case_store import CaseStore
from core.workstation.library import find_model
from desktop_app.support.preferences import preferences
from resources.examples import EXAMPLES

EXAMPLE_MODELS = tuple(example.model for example in EXAMPLES)


@dataclass(frozen=True)
class OpenedCase:
    model_path: Path
    case: Case
    differences: tuple[str, ...] = ()
    """How the case differs from when it was saved."""
    problems: tuple[str, ...] = ()


def is_case(path: Path) -> bool:
    return path.suffix.lower() == case_file.SUFFIX


def is_example(path: Path) -> bool:
    return any(path.resolve() == example.resolve() for example in EXAMPLE_MODELS)


def open_at_launch(path: Path | None, store: CaseStore) -> OpenedCase:
    """The file asked for, or else the last model and its open case, or else the first example."""
    remembered = preferences()
    last = Path(str(remembered.value("model"))) if remembered.value("model") else None
    problems = []
    for candidate in dict.fromkeys(filter(None, [path, last])):
        try:
            opened = open_case(candidate, store, last) if is_case(candidate) else open_model(candidate)
        except InputError as error:
            problems.append(str(error) if candidate == path else f"The last model could not be opened. {error}")
            continue
        if opened.model_path == last and not is_case(candidate):
            try:
                opened = _with_open_case(opened, store, str(remembered.value("case")))
            except InputError as error:
                problems.append(f"The last case could not be opened. {error}")
        return replace(opened, problems=tuple(problems))
    return replace(
        open_model(EXAMPLE_MODELS[0]), problems=(*problems, "An example is open instead.") if problems else ()
    )


def open_model(path: Path) -> OpenedCase:
    model = model_file.load(path)
    if not is_example(path):
        recent.remember(path)
    return _ready(OpenedCase(path.absolute(), new_case(model)))


def open_case(path: Path, store: CaseStore, other_model: Path | None, own_model: bool = True) -> OpenedCase:
    """With the model that it was saved with, if that is wanted and can be found."""
    record = store.open(path)
    model_path = (find_model(record.model.fingerprint, EXAMPLE_MODELS) if own_model else None) or other_model
    if model_path is None:
        raise FileError(f"{path} needs the model “{record.model.name}”. Open that model first, then the case.")
    opened = _resumed(record, model_file.load(model_path), model_path)
    recent.remember(path)
    return opened


def new_case(model: Model) -> Case:
    """With the local prevalence and the kind of ranking that this user last chose for the model."""
    interview = model.interview()
    with suppress(ValueError):
        saved = str(preferences().value(_choices_key(model)))
        prevalence, per_cost = msgspec.json.decode(saved, type=tuple[dict[str, float] | None, bool])
        interview = interview.with_prevalence(prevalence).ranking_per_cost(per_cost)
    return Case(interview)


def remember_choices(interview: Interview) -> None:
    choices = msgspec.json.encode((interview.prevalence, interview.per_cost)).decode()
    preferences().setValue(_choices_key(interview.model), choices)


def remember_open(model_path: Path, case: Case) -> None:
    remembered = preferences()
    remembered.setValue("model", str(model_path))
    remembered.setValue("case", str(case.id))


def _choices_key(model: Model) -> str:
    return f"choices/{stamp_of(model).fingerprint}"


def _with_open_case(opened: OpenedCase, store: CaseStore, case_id: str) -> OpenedCase:
    try:
        wanted = uuid.UUID(case_id)
    except ValueError:
        return opened
    path = store.latest(wanted)
    return _resumed(store.open(path), opened.case.interview.model, opened.model_path) if path else opened


def _resumed(record: CaseRecord, model: Model, model_path: Path) -> OpenedCase:
    resumed = resume(record, model)
    return _ready(OpenedCase(model_path.absolute(), resumed.case, resumed.differences))


def _ready(opened: OpenedCase) -> OpenedCase:
    """Do here what a large model would otherwise make the window wait for."""
    interview = opened.case.interview
    _ = interview.ranking, interview.posterior, stamp_of(interview.model), find_findings(interview.model, "a")
    return opened
