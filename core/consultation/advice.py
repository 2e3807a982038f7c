"""Whether to stop, in words. It is only ever advice."""

from dataclasses import dataclass

from core.consultation.overview import MOST_UNCONFIRMED, answer_label, awaited, open_dangers
from core.interview.state import Interview
from core.interview.stopping import Phase, Verdict, threshold_of
from core.support.phrases import answered, isolated, listing, percent, plural, share
from core.validation.measures import estimate

STATES = {
    Phase.NARROWING: "Narrowing down",
    Phase.CONFIRMING: "Confirming",
    Phase.CONFIRMED: "Confirmed",
    Phase.WAITING: "Waiting for a result",
    Phase.FITS_NOTHING: "Fits nothing known",
    Phase.UNRELIABLE: "Cannot be confirmed",
    Phase.EXHAUSTED: "Inconclusive",
}
HELD_BACK = "Not yet: a can't-miss diagnosis is open"


@dataclass(frozen=True)
class Advice:
    verdict: Verdict
    phase: Phase
    headline: str
    reason: str
    track_record: str = ""
    """How often this leader was right in validation."""
    warning: str = ""
    """That the answers fit no known diagnosis well."""
    oddest: str | None = None
    """With a warning: the question whose answer fits least."""
    urgent: str = ""
    """That a can't-miss diagnosis leads, and what to do."""

    @property
    def stop(self) -> bool:
        return self.verdict.stops

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.urgent, f"{self.headline}.", self.warning, self.reason, self.track_record]))


def advise(interview: Interview) -> Advice:
    standing, leader = interview.standing, interview.model.diagnoses[interview.probabilities.argmax()]
    verdict, has_evidence = standing.verdict, bool(len(interview.counted))
    urgent = urgency(leader.name, leader.note) if leader.cant_miss and has_evidence else ""
    headline, reason = _grounds(interview, verdict)
    record = _record(interview) if verdict.stops else ""
    if standing.oddest is None:
        return Advice(verdict, standing.phase, headline, reason, record, urgent=urgent)
    wording = interview.model.questionnaire[standing.oddest].wording
    warning = misfit_warning(wording, answer_label(interview, standing.oddest))
    return Advice(verdict, standing.phase, headline, reason, "", warning, standing.oddest, urgent)


def misfit_warning(wording: str, answer: str) -> str:
    oddest = isolated(answered(wording, answer))
    return f"These answers fit none of the model's diagnoses well. The oddest is “{oddest}”."


def urgency(name: str, note: str) -> str:
    """For a can't-miss diagnosis that leads, with the analyst's note on what to do."""
    return f"Urgent: {isolated(name)} leads, and must not be missed. {isolated(note.strip())}".strip()


def _grounds(interview: Interview, verdict: Verdict) -> tuple[str, str]:
    """The headline and the reason."""
    phase, threshold, state = interview.standing.phase, threshold_of(interview.model), STATES[interview.standing.phase]
    name, probability = next(iter(interview.posterior.items()))
    leader, chance = isolated(name), percent(probability)
    leads = f"{leader} leads at {chance}" if probability <= MOST_UNCONFIRMED else f"{leader} leads"
    unresolved = [interview.model.diagnosis_names[place] for place in open_dangers(interview)]
    dangers = listing([f"{isolated(each)} ({percent(interview.posterior[each])})" for each in unresolved], 3)
    still_open = f" {dangers} cannot be ruled out." if dangers else ""
    match phase:
        case Phase.CONFIRMED:
            return (
                f"{state}: {leader}",
                f"You could stop. It stands at {chance}, and the answers give no sign of anything else.",
            )
        case Phase.FITS_NOTHING:
            return state, f"If that answer is right, the patient may have something that this model lacks.{still_open}"
        case Phase.WAITING:
            waiting = listing([isolated(each) for each in awaited(interview, decisive=True)], 2)
            return state, f"{leads}, but what is awaited could change that: {waiting.rstrip('?')}.{still_open}"
        case Phase.UNRELIABLE:
            return (
                f"{state}: {leader}",
                f"It leads, but the model has not proved that it can tell this diagnosis.{still_open}",
            )
        case Phase.EXHAUSTED:
            left = "no question left would tell much more" if interview.offered.any() else "no question is left to ask"
            unchecked = ", but something else cannot be ruled out" * (probability >= threshold and not dangers)
            return state, f"{leads}{unchecked}, and {left}.{still_open}"
    if verdict is Verdict.HELD_BACK:
        return HELD_BACK, f"{leads}, but {dangers} cannot be ruled out yet."
    if not interview.replies:
        return "No answers yet", "These are the probabilities before any question."
    needs_test = interview.next_question and interview.model.questionnaire[interview.next_question].test
    going_on = "A test would tell most." if needs_test else "Keep asking."
    if phase is Phase.CONFIRMING:
        if any(each.ask_first and interview.offered[at] for at, each in enumerate(interview.model.questions)):
            return f"{state} {leader}", "Keep asking. It leads, but there are questions that this model always asks."
        if interview.model.training.complete or not interview.model.training.calibrated:
            return f"{state} {leader}", f"{going_on} It leads, but on few answers, and any answer can be a slip."
        checked = "the patient has it, and not something that the model does not know"
        return f"{state} {leader}", f"{going_on} It leads, and what comes next checks that {checked}."
    return state, f"{going_on} {leads}, short of the {threshold * 100:g}% that this model asks for."


def _record(interview: Interview) -> str:
    record, leader = interview.standing.record, isolated(next(iter(interview.posterior)))
    if interview.model.validation is None:
        return "This model has not been validated, so how often that is right is unknown."
    if record is None:
        return f"{leader} never led in validation, so how often that is right is unknown."
    right = estimate(record.right, record.times, record.independence)
    mix = "" if interview.prevalence is None else " on the training mix"
    cases = f"{plural(record.times, 'case')} " + ("that ended this way" if record.at_the_stop else "in which it led")
    return (
        f"In validation{mix}, {leader} was right in {share(right.value)} of the {cases} "
        f"(95% interval {share(right.low)} to {share(right.high)})."
    )
