"""The models that this user can choose from: the site's, their own, and the examples."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from itertools import chain, count
from pathlib import Path

from core.errors import FileError
from core.facts import Diagnosis, title_of
from core.files.case_file import CaseRecord
from core.files.model_file import SUFFIX, fingerprint, load
from core.files.resuming import suits
from core.limits import MOST_MODEL_BYTES
from core.support.phrases import plural
from core.support.storage import read_file, write_file
from core.workstation.folders import make_private, models_folder, site_models_folder
from core.workstation.recent import MOST_REMEMBERED, recent_files


class Origin(Enum):
    SITE = "Installed for everyone"
    USER = "Installed by you"
    EXAMPLE = "Example"


@dataclass(frozen=True)
class InstalledModel:
    path: Path
    origin: Origin
    title: str
    detail: str = ""
    fingerprint: str = ""
    problem: str = ""
    """Why it cannot be opened."""
    holds_patient_data: bool = False
    questions: frozenset[str] = frozenset()
    diagnoses: tuple[Diagnosis, ...] = ()


def installed_models(examples: Sequence[Path] = ()) -> list[InstalledModel]:
    def within(folder: Path, origin: Origin) -> list[InstalledModel]:
        models = [_describe(path, origin) for path in _models_in(folder)]
        return sorted(models, key=lambda model: model.title.casefold())

    shipped = [_describe(path, Origin.EXAMPLE) for path in examples]
    return [*within(site_models_folder(), Origin.SITE), *within(models_folder(), Origin.USER), *shipped]


def install(path: Path, examples: Sequence[Path] = ()) -> Path:
    """Copy a model into the user's library. It never replaces another, which saved cases may need."""
    model = load(path)
    for installed in installed_models(examples):
        if installed.fingerprint == fingerprint(model):
            return installed.path
    folder = make_private(models_folder())
    copies = (folder / f"{path.stem}{f' ({number})' * (number > 1)}{SUFFIX}" for number in count(1))
    copy = next(copy for copy in copies if not copy.exists())
    write_file(copy, read_file(path, MOST_MODEL_BYTES), private=model.training.holds_patient_data)
    return copy


def uninstall(path: Path) -> None:
    if path.parent != models_folder():
        raise FileError(f"{path} was not installed by you, so it stays. Ask your IT staff about a site's models.")
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(f"{path} could not be removed: {error.strerror}. Close any program using it.") from error


def find_model(record: CaseRecord, examples: Sequence[Path] = ()) -> InstalledModel | None:
    """The case's own model, or else the build of it that asks most of its questions. Recent files count too."""
    recent = (_describe(path, Origin.USER) for path in recent_files(MOST_REMEMBERED) if path.suffix.lower() == SUFFIX)
    builds = []
    for model in chain(installed_models(examples), recent):
        if model.problem:
            continue
        if model.fingerprint == record.model.fingerprint:
            return model
        if suits(record, model.title, model.questions, [diagnosis.name for diagnosis in model.diagnoses]):
            builds.append(model)
    asked = {answer.question for answer in record.answers}
    return max(builds, key=lambda model: (len(asked & model.questions), model.title == record.model.name), default=None)


def diagnoses_for(record: CaseRecord, examples: Sequence[Path] = ()) -> list[Diagnosis]:
    """What a saved case may be finished with, the likeliest first. Without its model, those that the case names."""
    places = {each.name: place for place, each in enumerate(record.likely)}
    model = find_model(record, examples)
    return sorted(model.diagnoses if model else map(Diagnosis, places), key=lambda d: places.get(d.name, len(places)))


def _models_in(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if path.suffix.lower() == SUFFIX and path.name[0] != ".")
    except OSError:
        return []


def _describe(path: Path, origin: Origin) -> InstalledModel:
    edition = None
    with suppress(OSError):
        status = path.stat()
        edition = status.st_size, status.st_mtime_ns
    try:
        return _read(path, origin, edition)
    except FileError as error:
        return InstalledModel(path, origin, path.stem, problem=str(error))


@lru_cache(maxsize=256)
def _read(path: Path, origin: Origin, edition: tuple[int, int] | None) -> InstalledModel:
    """A large model takes long to load, so each edition of a file is read once."""
    model = load(path)
    sizes = (len(model.diagnoses), "diagnosis"), (len(model.questions), "question"), (model.training.cases, "case")
    detail = " · ".join(plural(*size) for size in sizes)
    return InstalledModel(
        path,
        origin,
        title_of(model.facts, path.stem),
        detail,
        fingerprint(model),
        holds_patient_data=model.training.holds_patient_data,
        questions=frozenset(question.id for question in model.questions),
        diagnoses=model.diagnoses,
    )
