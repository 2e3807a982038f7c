"""The account of the purpose, the data, its gaps and the method."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.cases import FEW_PATIENTS
from core.facts import stated_facts
from core.model import Model
from core.question import Question
from core.support.cell_text import format_number
from core.support.phrases import isolated, listing, plural, share
from core.tables.concerns import Concern, explain
from core.validation.detail.answers import Answered
from core.validation.dossier import Provenance
from core.validation.exhibits.exhibit import Exhibit
from core.validation.result import Validation
from core.validation.sentences import method_text

_NOT_STATED = "Not stated by the analyst."
_MOST_NAMED = 60
_MOST_ANSWERS = 12


def purpose(model: Model) -> Exhibit:
    stated = {"Version": model.facts.version, **stated_facts(model.facts)}
    return Exhibit("Purpose", rows=[(label, text or _NOT_STATED) for label, text in stated.items()])


def data(model: Model, validation: Validation, origin: Provenance, answers: Sequence[Answered]) -> Exhibit:
    profile = validation.profile
    repeats = profile.patients < profile.rows
    rows = f"{plural(profile.rows, 'row')}, {profile.labelled:,} with a diagnosis"
    rows += f", from {plural(profile.patients, 'patient')}" if repeats else ""
    rows += f", at {plural(profile.sites, 'site')}." if profile.sites else "."
    rows += "" if repeats else " Each row is taken to be a different patient."
    if origin.rows > profile.rows:
        rows += f" Set aside for a rare diagnosis: {plural(origin.rows - profile.rows, 'more row')}."
    if 0 < profile.interviews < profile.labelled:
        rows += f" Not scored, since they are no whole forms: {plural(profile.interviews, 'recorded interview')}."
    trained = f"{plural(model.training.cases, 'case')} of {plural(len(model.diagnoses), 'diagnosis')}."
    counts = sorted((pair for pair in profile.diagnoses if pair[1]), key=lambda pair: -pair[1])
    mix = listing([f"{isolated(name)} ({count:,})" for name, count in counts], _MOST_NAMED)
    numbers = sum(question.scale is not None for question in model.questions)
    trained += "".join(f" Then adapted on {plural(done.cases, 'local case')}." for done in model.training.adaptations)
    return Exhibit(
        "Data",
        rows=[
            ("Trained on", f"{origin.trained}: {trained}" if origin.trained else trained),
            ("Tested on", f"{origin.tested}: {rows}" if origin.tested else rows),
            ("Outcome", f"The diagnosis recorded in the table: {mix}."),
            ("Predictors", f"{plural(len(model.questions), 'question')}, {numbers:,} of them numeric."),
            *_missing(model, answers),
        ],
    )


def left_out(origin: Provenance) -> Exhibit | None:
    by_reason: dict[Concern | None, list[str]] = defaultdict(list)
    for name, concern in origin.left_out:
        by_reason[concern].append(name)
    rows = [
        (listing(names, _MOST_NAMED), explain(concern, len(names) > 1) or "Switched off by the analyst.")
        for concern, names in by_reason.items()
    ]
    if origin.unused:
        rows.append((listing(origin.unused, _MOST_NAMED), "Not among the model's questions."))
    if not rows:
        return Exhibit("Columns left out", "None.") if origin.tested else None
    return Exhibit("Columns left out", header=("Columns", "Reason"), rows=rows)


def characteristics(model: Model, validation: Validation, answers: Sequence[Answered]) -> Exhibit:
    """What is always asked and what carries the model come first, so that a shortened list loses the least."""
    carriers = {carrier.question for carrier in validation.summary.carriers}
    ordered = sorted(
        zip(model.questions, answers, strict=True),
        key=lambda pair: (not pair[0].ask_first, pair[0].id not in carriers, bool(pair[0].condition)),
    )
    return Exhibit(
        "The cases' characteristics",
        header=("Question", "Answers", "Unknown"),
        rows=[(question.wording, _spread(question, given), _unknown(given)) for question, given in ordered],
        note=(
            "An answer's share is of those that are known, and the share unknown is of the rows to which the question "
            "applied. A number has its median and its quartiles."
        ),
    )


def lone_answers(model: Model, answers: Sequence[Answered]) -> Exhibit | None:
    rows = [
        (question.wording, question.describe(value))
        for question, given in zip(model.questions, answers, strict=True)
        if not question.scale
        for value in given.values[given.counts == 1]
    ]
    text, header = "They are too seldom to learn from.", ("Question", "Answer")
    return Exhibit("Answers that occur only once", text, header, rows, lists_patients=True) if rows else None


def method(model: Model, validation: Validation) -> Exhibit:
    summary = validation.summary
    weights = " The weight of each answer is fitted on held-out log loss." if model.training.calibrated else ""
    cant_miss = [f"{isolated(d.name)} ({d.miss_cost:g})" for d in model.diagnoses if d.cant_miss]
    costs = f" Can't-miss diagnoses, with the cost of a miss, hold the stop back: {listing(cant_miss, 12)}."
    fairness = "" if validation.scored.cases.subgroups else " No subgroups of patients were compared."
    rows = {
        "Model": (
            f"A mixture of product distributions for each diagnosis, {len(model.mixture.weights):,} in all, fitted by "
            f"EM with seed {model.training.seed}.{weights} Classes are not rebalanced."
        ),
        "Validation": (
            f"By {method_text(summary.method)}. Cut points and components are learned from the training cases "
            "alone. In cross-validation the model's size is chosen once, on the whole table, and a fold's weights are "
            "fitted to the other folds' cases. Each replayed case answers the recommended question from its own row; "
            "a question counts even when its answer is unknown."
        ),
        "Intervals": (
            "Wilson's for shares, with DeLong's variance for an AUC; normal on the log scale for log loss and the "
            "Brier score; Wald's for a calibration slope or intercept. All are 95% intervals that count each patient "
            "once."
        ),
        "Baselines": (
            "Naive Bayes choosing its own questions; this model asked in the best fixed order"
            + ("; and a joint histogram of as many questions as leave 8 cases a cell." if summary.histogram else ".")
        ),
        "Output": (
            "A probability for each diagnosis. Stopping is advised when the leader has reached the threshold and is "
            "confirmed, or when no question is informative." + (costs if cant_miss else "")
        ),
        "Not covered": (
            f"This is a test on past records, which does not show the effect on care.{fairness} Probabilities assume "
            "the training mix of diagnoses, and the recorded diagnoses are taken as true."
        ),
    }
    return Exhibit("Method", rows=list(rows.items()))


def _missing(model: Model, answers: Sequence[Answered]) -> list[tuple[str, str]]:
    ticks, gaps = sum(question.blank is not None for question in model.questions), sum(a.unknown > 0 for a in answers)
    known, unknown, skipped = np.sum([(a.known, a.unknown, a.skipped) for a in answers], axis=0).tolist()
    extent = "No answer is unknown."
    if unknown:
        extent = f"{share(unknown, known + unknown)} of answers, in {plural(gaps, 'question')}."
    if skipped:
        extent += f" That leaves out the {share(skipped, known + unknown + skipped)} of cells that did not apply."
    handling = (
        "An unknown answer is left out of the likelihood. Nothing is imputed, and no row is dropped for its gaps."
    )
    if ticks:
        handling += f" In {plural(ticks, 'question')} a blank cell is read as an answer, as on a tick sheet."
    rows = [("Unknown", extent), ("Missing values", handling)]
    if model.training.unlabelled:
        fate = "helped, and joined the training" if model.training.unlabelled_used else "were set aside"
        rows.append(("No diagnosis", f"Training rows without a diagnosis ({model.training.unlabelled:,}) {fate}."))
    return rows


def _unknown(given: Answered) -> str:
    return share(given.unknown, applied) if (applied := given.known + given.unknown) else "–"


def _spread(question: Question, given: Answered) -> str:
    if given.known < FEW_PATIENTS:
        return f"Under {FEW_PATIENTS} answers"
    if question.scale:
        quartiles = np.quantile(np.repeat(given.values, given.counts), (0.25, 0.5, 0.75))
        low, middle, high = (format_number(float(f"{value:.4g}")) for value in quartiles)
        return f"{middle} {question.scale.unit}".rstrip() + f" ({low} to {high})"
    times = np.bincount(given.values.astype(int), given.counts, question.width).astype(int).tolist()
    labels = map(isolated, question.labels)
    answers = [f"{label}: {n:,} ({share(n, given.known)})" for label, n in zip(labels, times, strict=True)]
    more = f"; and {len(answers) - _MOST_ANSWERS} more" if len(answers) > _MOST_ANSWERS else ""
    blank = "" if question.blank is None else f'. A blank is "{question.describe(question.value_of(""))}"'
    return "; ".join(answers[:_MOST_ANSWERS]) + more + blank
