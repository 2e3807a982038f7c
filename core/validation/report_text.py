"""The report's account of the purpose, the data, its gaps and the method."""

from core.facts import stated_facts
from core.model import Model
from core.question import Question
from core.support.phrases import listing, plural, share
from core.validation.profile import Profile
from core.validation.result import Validation
from core.validation.sentences import method_text

Rows = list[tuple[str, str]]
_NOT_STATED = "Not stated by the analyst."


def sections(model: Model, validation: Validation) -> dict[str, Rows]:
    stated = {"Version": model.facts.version, **stated_facts(model.facts)}
    return {
        "Purpose": [(label, text or _NOT_STATED) for label, text in stated.items()],
        "Data": _data(model, validation.profile),
        "Missing values": _missing(model, validation.profile),
        "Method": _method(model, validation),
    }


def coding(question: Question) -> str:
    blank = "" if question.blank is None else f' A blank is "{question.describe(question.value_of(""))}".'
    labels = question.labels
    return "; ".join(labels[:12]) + (f" and {len(labels) - 12} more." if len(labels) > 12 else ".") + blank


def _data(model: Model, profile: Profile) -> Rows:
    rows = f"{plural(profile.rows, 'row')}, {profile.labelled:,} with a diagnosis"
    if profile.patients is not None:
        rows += f", from {plural(profile.patients, 'patient')}"
    if profile.sites is not None:
        rows += f", at {plural(profile.sites, 'site')}"
    counts = sorted((pair for pair in profile.diagnoses if pair[1]), key=lambda pair: -pair[1])
    mix = listing([f"{name} ({count:,})" for name, count in counts], 8)
    numbers = sum(question.scale is not None for question in model.questions)
    return [
        ("Trained on", f"{plural(model.training.cases, 'case')} of {plural(len(model.diagnoses), 'diagnosis')}."),
        ("Tested on", rows + (". Each row is taken to be a different patient." if profile.patients is None else ".")),
        ("Outcome", f"The diagnosis recorded in the table: {mix}."),
        ("Predictors", f"{plural(len(model.questions), 'question')}, {numbers:,} of them numeric, listed at the end."),
    ]


def _missing(model: Model, profile: Profile) -> Rows:
    gaps, ticks = sum(map(bool, profile.unknown)), sum(question.blank is not None for question in model.questions)
    extent = f"{share(sum(profile.unknown), len(profile.unknown))} of answers, in {plural(gaps, 'question')}."
    handling = (
        "An unknown answer is left out of the likelihood. Nothing is imputed, and no row is dropped for its gaps."
    )
    if ticks:
        handling += f" In {plural(ticks, 'question')} a blank cell is read as an answer, as on a tick sheet."
    rows = [("Unknown", extent if gaps else "No answer is unknown."), ("Handling", handling)]
    if model.training.unlabelled:
        fate = "helped, and joined the training" if model.training.unlabelled_used else "were set aside"
        rows.append(("No diagnosis", f"Training rows without a diagnosis ({model.training.unlabelled:,}) {fate}."))
    return rows


def _method(model: Model, validation: Validation) -> Rows:
    summary = validation.summary
    weights = " The weight of each answer is fitted on held-out log loss." if model.training.calibrated else ""
    cant_miss = [f"{d.name} ({d.miss_cost:g})" for d in model.diagnoses if d.cant_miss]
    costs = f" Can't-miss diagnoses, with the cost of a miss, hold the stop back: {listing(cant_miss, 12)}."
    return [
        (
            "Model",
            f"A mixture of product distributions for each diagnosis, {len(model.mixture.weights):,} in all, fitted by "
            f"EM with seed {model.training.seed}.{weights} Classes are not rebalanced.",
        ),
        (
            "Validation",
            f"By {method_text(summary.method)}. Cut points, sizes and weights are learned from the training cases "
            "alone. Each replayed case answers the recommended question from its own row; a question counts even when "
            "its answer is unknown. Intervals are Wilson's, and count each patient once.",
        ),
        (
            "Baselines",
            "Naive Bayes choosing its own questions; this model asked in the best fixed order"
            + ("; and a joint histogram of as many questions as leave 8 cases a cell." if summary.histogram else "."),
        ),
        (
            "Output",
            "A probability for each diagnosis. Stopping is advised when the leader reaches the threshold, or when no "
            "question is informative." + (costs if cant_miss else ""),
        ),
        (
            "Not covered",
            "This is a test on past records. It does not assess fairness between groups of patients, or the effect on "
            "care. Probabilities assume the training mix of diagnoses, and the recorded diagnoses are taken as true.",
        ),
    ]
