"""A validation's figures in plain words, the same on every screen, report and command."""

from core.summary import Calibration, Holdout, Method, Summary
from core.support.estimates import Estimate
from core.support.phrases import listing, plural, share
from core.track_record import Stop
from core.training.subtypes import Subtype
from core.validation.cautions import against_guessing
from core.validation.confusion import commonest_mix_ups
from core.validation.result import CONFIDENT, Validation
from core.validation.stops import TOLERANCE

_MANY_UNFINISHED = 0.05


def headline(summary: Summary) -> str:
    """For example: Right 9 times in 10 after 6 questions on average; a fixed form needs 15."""
    stop = summary.stop
    if not summary.beats_guessing:
        guessing = _times(summary.guessing.accuracy.value)
        return f"{against_guessing(summary).capitalize()}, which is right {guessing}."
    lead = f"Right {_times(stop.accuracy.value)} after {plural(round(stop.questions), 'question')} on average"
    if stop.unfinished and stop.unfinished.share >= _MANY_UNFINISHED:
        lead += f", asking {summary.interview.steps} at most"
    needed = fixed_form_needs(summary)
    if needed is not None:
        return f"{lead}; a fixed form needs {needed}."
    if summary.fixed_order.steps == summary.questions:
        return f"{lead}; a fixed form needs all {summary.questions}."
    return f"{lead}; a fixed form needs more than {summary.fixed_order.steps}."


def method_text(method: Method) -> str:
    together = ", with each patient's rows together" if method.by_patient else ""
    match method.holdout:
        case Holdout.FOLDS:
            return f"stratified {method.rounds}-fold cross-validation{together}"
        case Holdout.LEAVE_OUT:
            return f"leave-{'one' if method.size == 1 else round(method.size)}-out cross-validation{together}"
        case Holdout.SUBSAMPLES:
            held_out = f"{100 * method.size:.3g}% of {'patients' if method.by_patient else 'cases'}"
            return f"{plural(method.rounds, 'stratified sub-sample')}, holding out {held_out}"
        case Holdout.SITES:
            how = "each held out in turn" if method.rounds == method.size else f"held out in {method.rounds} folds"
            return f"cross-validation over {round(method.size):,} sites, {how}"
        case Holdout.TEST_TABLE:
            return "a separate test table"


def fixed_form_needs(summary: Summary) -> int | None:
    """The shortest form that comes within a point of the interview's accuracy; None if the replay was too short."""
    wanted = summary.stop.accuracy.value - TOLERANCE
    return next((n for n, found in enumerate(summary.fixed_order.accuracy) if n and found.value >= wanted), None)


def stop_sentence(summary: Summary) -> str:
    """What the threshold in use costs."""
    stop = summary.stop
    text = (
        f"Stopping at {threshold_text(stop)} takes {stop.questions:.1f} questions on average, "
        f"with {100 * (1 - stop.accuracy.value):.1f} errors in 100 cases."
    )
    if stop.inconclusive:
        text += f" {share(stop.inconclusive.share)} of interviews end inconclusive."
    if stop.unfinished:
        steps = summary.interview.steps
        text += f" {share(stop.unfinished.share)} had not stopped by question {steps}, and count as stopping there."
    return text


def endings(stop: Stop) -> list[tuple[str, str, str]]:
    """(kind of ending, its share, how often the leader was then right)"""
    kinds = {"Confident": stop.confident, "Inconclusive": stop.inconclusive, "Still going": stop.unfinished}
    return [(kind, share(ending.share), interval(ending.right)) for kind, ending in kinds.items() if ending]


def threshold_text(stop: Stop) -> str:
    return f"{100 * stop.threshold:.4g}%"


def after_text(calibration: Calibration) -> str:
    return "Every answer" if calibration.questions is None else plural(calibration.questions, "question")


def interval(found: Estimate | None, digits: int = 1) -> str:
    """Such as "91.2% (88.0–93.6)". Nothing is rounded up to 100."""
    if found is None:
        return "–"
    value, low, high = (
        f"{100 if part == 1 else min(100 * part, 100 - 10**-digits):.{digits}f}"
        for part in (found.value, found.low, found.high)
    )
    return f"{value}% ({low}–{high})"


def key_figures(summary: Summary) -> list[tuple[str, str]]:
    scores, guessing = summary.scores, summary.guessing
    sample = f", of which {summary.replayed:,} were replayed as interviews" if summary.replayed < summary.cases else ""
    figures = [
        ("Tested by", f"{method_text(summary.method).capitalize()}: {plural(summary.cases, 'case')}{sample}"),
        ("Stopping", stop_sentence(summary)),
        ("Right at the stop", interval(summary.stop.accuracy)),
        ("Right with every answer", interval(scores.accuracy)),
        ("Among the leading three", interval(scores.top3)),
        ("Guessing the commonest", interval(guessing.accuracy)),
        ("Log loss", f"{scores.log_loss:.3f} (guessing: {guessing.log_loss:.3f})"),
        ("Brier score", f"{scores.brier:.3f} (guessing: {guessing.brier:.3f})"),
        ("Calibration error", f"{100 * summary.calibration_error:.1f} points"),
    ]
    return [figure for figure in figures if len(summary.diagnoses) > 3 or figure[0] != "Among the leading three"]


def changes(before: Summary, after: Summary) -> list[str]:
    """How a retrained model's validation differs from the last one's."""
    old, new = before.scores.accuracy, after.scores.accuracy
    chance = "within chance" if old.low <= new.high and new.low <= old.high else "more than chance would explain"
    sentences = [
        f"Validated on {plural(after.cases, 'case')}, against {before.cases:,} before.",
        f"With every answer it is right in {share(new.value)}, against {share(old.value)} before: {chance}.",
        f"An interview takes {after.stop.questions:.1f} questions on average, against {before.stop.questions:.1f}.",
    ]
    earlier = {diagnosis.name: diagnosis.sensitivity for diagnosis in before.diagnoses}
    worse = [
        diagnosis.name
        for diagnosis in after.diagnoses
        if diagnosis.sensitivity and (was := earlier.get(diagnosis.name)) and diagnosis.sensitivity.high < was.low
    ]
    return [*sentences, f"Recognised clearly less often than before: {listing(worse)}."] if worse else sentences


def describe_accuracy(summary: Summary) -> str:
    """This and the three below say in words what a chart shows."""
    step = min(max(1, round(summary.stop.questions)), summary.interview.steps)
    curves = (summary.interview, summary.naive_bayes, summary.fixed_order)
    own, simple, fixed = (share(curve.accuracy[min(step, curve.steps)].value) for curve in curves)
    return (
        f"After {plural(step, 'question')} the leading diagnosis is right in {own} of cases, against {simple} for "
        f"naive Bayes and {fixed} for the best fixed order. With every answer it is right in "
        f"{share(summary.scores.accuracy.value)}."
    )


def describe_calibration(summary: Summary) -> str:
    errors = [f"{100 * one.error:.1f} with {after_text(one).lower()}" for one in summary.calibration]
    return f"The gap in points between the leader's probability and how often it was right: {listing(errors)}."


def describe_confusion(summary: Summary) -> str:
    mix_ups = [f"{a} taken for {b} ({times:,})" for a, b, times in commonest_mix_ups(summary, 3)]
    return f"The commonest mistakes: {listing(mix_ups)}." if mix_ups else "No held-out case was mistaken."


def describe_diagnoses(summary: Summary) -> str:
    found = sorted((d.sensitivity.value, d.name) for d in summary.diagnoses if d.sensitivity)
    return f"Found least often: {listing([f'{name} ({share(value)})' for value, name in found[:3]])}."


def describe_mistakes(validation: Validation, most: int) -> str:
    """To stand above a list of the `most` surest."""
    count, sure = len(validation.mistakes), f"a wrong diagnosis at {share(CONFIDENT)} or more"
    if not count:
        return f"No held-out case showed {sure}."
    shown = f" These are the {most} surest." if count > most else ""
    return f"{plural(count, 'case')} showed {sure}. The recorded diagnosis may be worth a second look.{shown}"


def describe_subtype(subtype: Subtype) -> str:
    answers = [f"{a.question} — {a.answer} ({share(a.share)} against {share(a.elsewhere)})" for a in subtype.answers]
    return "; ".join(answers) or "No answer stands out."


def _times(accuracy: float) -> str:
    """Tenths where they are within a point of the truth, and never "10 times in 10" unless that is so."""
    tenths = round(10 * accuracy)
    if 0 < tenths < 10 and abs(accuracy - tenths / 10) <= TOLERANCE:
        return f"{plural(tenths, 'time')} in 10"
    return f"{plural(min(round(100 * accuracy), 99 + (accuracy == 1)), 'time')} in 100"
