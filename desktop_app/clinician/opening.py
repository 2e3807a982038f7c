"""From a file, or from what was open last time, to a case that is ready to show. All of it runs in a job."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from core.consultation.case import Case
from core.consultation.search import find_findings
from core.errors import FileError, InputError
from core.files import case_file, model_file
from core.files.case_file import CaseHeading, read_case, read_heading
from core.files.resuming import resume
from core.interview.state import Interview
from core.model import Model
from core.workstation import recent
from core.workstation.case_store import CaseStore
from core.workstation.choices import Choices, Inheritance, Start, choices_of, start_with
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
    inheritance: Inheritance = Inheritance.NONE
    last_case: tuple[Path, CaseHeading] | None = None
    """To offer at a launch. It is not opened, since the next patient may be in the room."""
    without_model: Path | None = None
    """A case that was asked for at a launch, and can only be read."""


class ModelMissing(FileError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"The model of {path} is not on this computer. Open that model first, then the case.")
        self.path = path


def is_case(path: Path) -> bool:
    return path.suffix.lower() == case_file.SUFFIX


def is_example(path: Path) -> bool:
    return any(path.resolve() == example.resolve() for example in EXAMPLE_MODELS)


def open_at_launch(path: Path | None, store: CaseStore) -> OpenedCase:
    """The file asked for, or else a new case with the last model, or else with the first example."""
    remembered = preferences().value("model")
    last = Path(str(remembered)) if remembered else None
    problems, opened, without_model = [], None, None
    for candidate in dict.fromkeys(filter(None, [path, last])):
        try:
            if is_case(candidate):
                return open_case(candidate, store)
            opened = open_model(candidate)
            break
        except ModelMissing:
            without_model = candidate
        except InputError as error:
            problems.append(str(error) if candidate == path else f"The last model could not be opened. {error}")
    if opened is None:
        opened = open_model(EXAMPLE_MODELS[0])
        problems += ["An example is open instead."] if problems else []
    last_case = None
    try:
        if (latest := store.latest()) and not (heading := read_heading(latest)).outcome:
            last_case = latest, heading
    except InputError as error:
        problems.append(f"The last case could not be opened. {error}")
    return replace(opened, problems=tuple(problems), last_case=last_case, without_model=without_model)


def open_model(path: Path) -> OpenedCase:
    model = model_file.load(path)
    if not is_example(path):
        recent.remember(path)
    return _ready(new_case(model, path.absolute()))


def open_case(path: Path, store: CaseStore, model_path: Path | None = None) -> OpenedCase:
    """With the model at `model_path`, or else with its own."""
    if model_path is None:
        found = find_model(read_case(store.current(path)), EXAMPLE_MODELS)
        if found is None:
            recent.remember(path)
            raise ModelMissing(path)
        model_path = found.path
    resumed = resume(store.open(path), model_file.load(model_path))
    recent.remember(path)
    return _ready(OpenedCase(model_path.absolute(), resumed.case, resumed.differences))


def new_case(model: Model, model_path: Path) -> OpenedCase:
    """With the local prevalence and the kind of ranking that this user last chose for the model."""
    start = remembered_start(model)
    return OpenedCase(model_path, Case(start.interview), inheritance=start.inheritance)


def remembered_start(model: Model) -> Start:
    stored, remembered = preferences(), {}
    stored.beginGroup("choices")
    for checksum in stored.childKeys():
        with suppress(ValueError):
            remembered[checksum] = msgspec.json.decode(str(stored.value(checksum)), type=Choices)
    return start_with(model, remembered)


def remember_choices(interview: Interview) -> None:
    choices = msgspec.json.encode(choices_of(interview)).decode()
    preferences().setValue(f"choices/{model_file.fingerprint(interview.model)}", choices)


def remember_model(path: Path) -> None:
    preferences().setValue("model", str(path))


def _ready(opened: OpenedCase) -> OpenedCase:
    """Do here what a large model would otherwise make the window wait for."""
    interview, model = opened.case.interview, opened.case.interview.model
    _ = interview.ranking, interview.posterior, model_file.fingerprint(model), find_findings(model, "a")
    return opened
