"""What a model says about itself, for the clinician."""

from dataclasses import dataclass

from core.consultation.overview import model_title
from core.facts import HOLDS_PATIENT_DATA, Adaptation, Diagnosis, stated_facts
from core.model import Model
from core.support.phrases import plural, share
from core.validation.cautions import warning_texts
from core.validation.sentences import headline, key_figures

Rows = tuple[tuple[str, str], ...]

_OLD_FORMAT = (
    "An earlier NextDx trained this model, and patients' records may be read back from its file. Retrain it before "
    "it is shared."
)
_BEFORE_ADAPTING = "These figures are from before the model was adapted to local cases."
_EARLIER_RULE = "The figures for stopping are those of an earlier rule. The advice now asks more questions."


@dataclass(frozen=True)
class Section:
    title: str
    rows: Rows
    """(label, text)."""


def about(model: Model) -> tuple[Section, ...]:
    kind = "Groups" if model.training.grouped else "Diagnoses"
    return (
        Section(model_title(model), _facts(model)),
        Section("Validation", _validation(model)),
        Section(kind, tuple(_diagnosis(model, place, diagnosis) for place, diagnosis in enumerate(model.diagnoses))),
    )


def _facts(model: Model) -> Rows:
    written, training = stated_facts(model.facts), model.training
    size = f"{plural(training.cases, 'case')} and {plural(len(model.questions), 'question')}."
    if training.grouped:
        size += " They had no diagnoses: the model places a new case among groups of similar ones."
    elif training.unlabelled:
        fate = "used too" if training.unlabelled_used else "set aside"
        size += f" Rows without a diagnosis: {training.unlabelled:,}, {fate}."
    if training.complete:
        size += " The analyst says that every patient has one of its diagnoses."
    return (
        *([("Patient data", HOLDS_PATIENT_DATA)] if training.holds_patient_data else []),
        *([("Before sharing", _OLD_FORMAT)] if training.first_format == 1 else []),
        *((label, text or "Not stated") for label, text in written.items()),
        ("Trained on", size),
        *(("Adapted", _adaptation(done)) for done in training.adaptations),
    )


def _adaptation(done: Adaptation) -> str:
    source = f" from {done.source}" if done.source else ""
    return (
        f"Recalibrated on {plural(done.cases, 'local case')}{source}. Cross-validated on those, it went from "
        f"{share(done.accuracy_before)} to {share(done.accuracy_after)} right, and from a log loss of "
        f"{done.log_loss_before:.3f} to {done.log_loss_after:.3f}."
    )


def _validation(model: Model) -> Rows:
    summary = model.validation
    if summary is None:
        return (("Result", "This model has not been validated, so how often it is right is unknown."),)
    warnings = [_BEFORE_ADAPTING] * bool(model.training.adaptations) + list(warning_texts(summary))
    warnings += [_EARLIER_RULE] * (model.training.first_format == 1)
    return ("Result", headline(summary)), *key_figures(summary), *(("Caution", text) for text in warnings)


def _diagnosis(model: Model, place: int, diagnosis: Diagnosis) -> tuple[str, str]:
    sentences = [f"{plural(diagnosis.cases, 'case')}."]
    scores = model.validation.diagnoses[place : place + 1] if model.validation else ()
    if scores and (found := scores[0].sensitivity):
        named = scores[0].positive_predictive_value
        trust = f", and right in {share(named.value)} when it leads" if named else ""
        sentences.append(f"With every answer, found in {share(found.value)}{trust}.")
    if diagnosis.cant_miss:
        sentences.append(f"Can't miss: a miss costs {diagnosis.miss_cost:g} times an ordinary mistake.")
    name = f"{diagnosis.name} ({diagnosis.code})" if diagnosis.code else diagnosis.name
    return name, " ".join([*sentences, diagnosis.note]).strip()
