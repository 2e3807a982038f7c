"""Whether to stop, in words. It is only ever advice."""

from dataclasses import dataclass, replace

from core.consultation.overview import answer_label, open_dangers
from core.interview.state import Interview
from core.interview.stopping import Phase, Verdict, threshold_of
from core.support.phrases import listing, percent, plural, share

__all__ = ["Advice", "Verdict", "advise"]


@dataclass(frozen=True)
class Advice:
    verdict: Verdict
    headline: str
    reason: str
    track_record: str = ""
    """How often such a stop was right in validation."""
    unresolved: tuple[str, ...] = ()
    """Can't-miss diagnoses that are not ruled out, the gravest first."""
    warning: str = ""
    """That the answers fit no known diagnosis well."""
    oddest: str | None = None
    """With a warning: the question whose answer fits least."""

    @property
    def stop(self) -> bool:
        return self.verdict in (Verdict.CONFIDENT, Verdict.INCONCLUSIVE)

    @property
    def text(self) -> str:
        return " ".join(filter(None, [f"{self.headline}.", self.reason, self.track_record, self.warning]))


def advise(interview: Interview) -> Advice:
    verdict, odd = interview.standing.verdict, interview.standing
    unresolved = tuple(interview.model.diagnosis_names[place] for place in open_dangers(interview))
    headline, reason = _grounds(interview, verdict, unresolved)
    advice = Advice(verdict, headline, reason, _record(interview, verdict), unresolved)
    if odd.oddest is None:
        return advice
    wording, answer = interview.model.questionnaire[odd.oddest].wording, answer_label(interview, odd.oddest)
    warning = (
        "These answers fit none of the model's diagnoses well, so its probabilities may mislead. "
        f"The oddest is “{wording} — {answer}”."
    )
    return replace(advice, warning=warning, oddest=odd.oddest)


def _grounds(interview: Interview, verdict: Verdict, unresolved: tuple[str, ...]) -> tuple[str, str]:
    leader, probability = next(iter(interview.posterior.items()))
    threshold = threshold_of(interview.model)
    bar = f"the {threshold * 100:g}% at which this model advises stopping"
    dangers = listing([f"{name} ({percent(interview.posterior[name])})" for name in unresolved], 3)
    leads = f"{leader} leads at {percent(probability)}"
    if verdict is Verdict.CONFIDENT:
        return f"You could stop: {leader}", f"At {percent(probability)}, it has reached {bar}."
    if verdict is Verdict.HELD_BACK:
        return "Not yet: a can't-miss diagnosis is open", f"{leads}, but {dangers} cannot be ruled out yet."
    if verdict is Verdict.INCONCLUSIVE:
        left = "no question left would tell much more" if interview.offered.any() else "no question is left to ask"
        return "Inconclusive", f"{leads}, and {left}." + (f" {dangers} cannot be ruled out." if dangers else "")
    if not interview.replies:
        return "No answers yet", "These are the probabilities before any question."
    if probability >= threshold:
        return "Keep asking", f"{leads}, but there are questions that this model always asks."
    if interview.standing.phase is Phase.WAITING:
        return (
            "Waiting for an answer",
            f"{leads}. What would tell more has been put off: {listing(interview.standing.awaited, 2)}",
        )
    short = "just short" if percent(probability) == percent(threshold) else "short"
    return "Keep asking", f"{leads}, {short} of {bar}."


def _record(interview: Interview, verdict: Verdict) -> str:
    record = interview.standing.record
    return (
        f"In validation it was right in {share(record.right, record.times)} of {plural(record.times, 'case')}."
        if record
        else ""
    )
