"""A validation's figures in plain words, the same on every screen, report and command."""

import math

from core.summary import Calibration, Holdout, Method, Summary
from core.support.estimates import Bounds, Estimate
from core.support.phrases import answered, isolated, listing, plural, share, shorten
from core.track_record import Effort, Stop
from core.training.subtypes import Subtype
from core.validation.cautions import against_guessing
from core.validation.confusion import commonest_mix_ups
from core.validation.result import CONFIDENT, Validation
from core.validation.stops import TOLERANCE

_MANY_UNFINISHED = 0.05
_NOTHING_TO_CONFIRM = (
    "Their leader is usually right, but too few questions can confirm it. "
    "If every patient has one of these diagnoses, mark the list as complete."
)
_MOSTLY = 0.5


def headline(summary: Summary) -> str:
    """For example: Right 9 times in 10 after 6 questions on average; a fixed form needs 15."""
    found = _how_it_did(summary)
    if summary.method.holdout is Holdout.SITES:
        return f"At an unseen site, {found}."
    unseen = summary.unseen_site
    elsewhere = f" At an unseen site, right {times_right(unseen.scores.accuracy.value)}." if unseen else ""
    return f"{found[0].upper()}{found[1:]}.{elsewhere}"


def _how_it_did(summary: Summary) -> str:
    if not summary.beats_guessing:
        return f"{against_guessing(summary)}, which is right {times_right(summary.guessing.accuracy.value)}"
    stop, tried = summary.stop, summary.fixed_order.steps
    lead = f"right {times_right(stop.accuracy.value)} after {plural(round(stop.questions), 'question')} on average"
    if stop.unfinished and stop.unfinished.share >= _MANY_UNFINISHED:
        lead += f", asking {summary.interview.steps} at most"
    if stop.inconclusive and stop.inconclusive.share > _MOSTLY:
        lead += f", though {share(stop.inconclusive.share)} end inconclusive"
    # Where there are tests, sparing them matters more than the number of questions.
    if tests := _tests_needed(stop, 2):
        return f"{lead}, with {tests}"
    needed = fixed_form_needs(summary) or f"{'all' if tried == summary.questions else 'more than'} {tried}"
    return f"{lead}; a fixed form needs {needed}"


def _tests_needed(stop: Stop, most: int) -> str:
    """Such as "Biopsy for 36% of patients". The commonest come first."""
    tests = sorted(stop.effort.tests if stop.effort else (), key=lambda test: -test[1].value)
    named = [f"{isolated(shorten(name, 30))} for {share(found.value)}" for name, found in tests]
    return listing([f"{named[0]} of patients", *named[1:]], most) if named else ""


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
        if stop.inconclusive.share > _MOSTLY and stop.inconclusive.right.value >= stop.threshold:
            text += f" {_NOTHING_TO_CONFIRM}"
    if stop.unfinished:
        steps = summary.interview.steps
        text += f" {share(stop.unfinished.share)} had not stopped by question {steps}, and count as stopping there."
    return text


def effort_sentence(effort: Effort) -> str:
    cost = "" if math.isclose(effort.cost, effort.questions, rel_tol=1e-4) else f", at a cost of {effort.cost:,.1f}"
    return (
        f"With tick lists{' and whole tests' if effort.tests else ''}, an interview takes {effort.screens:.1f} screens "
        f"and {effort.questions:.1f} answers on average{cost}, and is right in {share(effort.accuracy.value)}."
    )


def stress_sentence(stop: Stop) -> str:
    kinds = {"who slip once in twenty answers": stop.sure_and_wrong_with_slips}
    kinds["whose diagnosis the model lacks"] = stop.sure_of_unlisted
    parts = [f"{share(found.value)} of patients {kind}" for kind, found in kinds.items() if found]
    return f"Confidently misnamed: {', and '.join(parts)}." if parts else ""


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
    parts = found.value, found.low, found.high
    digits += any(100 - 10**-digits < 100 * part < 100 for part in parts[:2])  # or "99% (99–99)" would exclude 99.9
    value, low, high = (f"{100 if part == 1 else min(100 * part, 100 - 10**-digits):.{digits}f}" for part in parts)
    return f"{value}% ({low}–{high})"


def bounded(value: float | None, bounds: Bounds | None, digits: int) -> str:
    """Such as "0.31 (0.27–0.36)"."""
    if value is None:
        return "–"
    return f"{value:.{digits}f}" + (f" ({bounds[0]:.{digits}f}–{bounds[1]:.{digits}f})" if bounds else "")


def key_figures(summary: Summary) -> list[tuple[str, str]]:
    scores, guessing, unseen, csmf = summary.scores, summary.guessing, summary.unseen_site, summary.csmf_accuracy
    sample = f", of which {summary.replayed:,} were replayed as interviews" if summary.replayed < summary.cases else ""
    stop = summary.stop
    figures = {
        "Tested by": f"{method_text(summary.method).capitalize()}: {plural(summary.cases, 'case')}{sample}",
        "Right at the stop": interval(stop.accuracy),
        "Right with every answer": interval(scores.accuracy),
        "Right at an unseen site": f"{interval(unseen.scores.accuracy)}, with every answer" if unseen else "",
        "Among the leading three": interval(scores.top3) if len(summary.diagnoses) > 3 else "",
        "Guessing the commonest": interval(guessing.accuracy),
        "Log loss": f"{bounded(scores.log_loss, scores.log_loss_interval, 3)}; guessing: {guessing.log_loss:.3f}",
        "Brier score": f"{bounded(scores.brier, scores.brier_interval, 3)}; guessing: {guessing.brier:.3f}",
        "Calibration error": f"{100 * summary.calibration_error:.1f} points",
    }
    if csmf:
        elsewhere = f"; {unseen.csmf_accuracy:.2f} at an unseen site" if unseen else ""
        figures["CSMF accuracy"] = (
            f"{csmf.here:.2f} on these cases; {csmf.other_mixes:.2f} with other mixes of diagnoses{elsewhere}"
        )
    figures |= {
        "Stopping": stop_sentence(summary),
        "On the screen": effort_sentence(stop.effort) if stop.effort else "",
        "Under stress": stress_sentence(stop),
    }
    return [(label, text) for label, text in figures.items() if text]


def changes(before: Summary, after: Summary) -> list[str]:
    """How a retrained model's validation differs from the last one's. Only the same test can show a gain or a loss."""
    old, new = before.scores.accuracy, after.scores.accuracy
    accuracy = f"With every answer it is right in {share(new.value)}, against {share(old.value)} before"
    sentences = [
        f"Validated on {plural(after.cases, 'case')}, against {before.cases:,} before.",
        f"An interview takes {after.stop.questions:.1f} questions on average, against {before.stop.questions:.1f}.",
    ]
    remedy = "To tell which model is better, compare the two on one table that neither was trained on."
    if before.method != after.method:
        schemes = f"It is now validated by {method_text(after.method)}, and was by {method_text(before.method)}."
        return [*sentences, f"{accuracy}. {schemes} That alone can move the figures. {remedy}"]
    if {(d.name, d.cases) for d in before.diagnoses} != {(d.name, d.cases) for d in after.diagnoses}:
        return [*sentences, f"{accuracy}. The cases are not the same, which alone can move the figures. {remedy}"]
    chance = "within chance" if old.low <= new.high and new.low <= old.high else "more than chance would explain"
    sentences.append(f"{accuracy}: {chance}.")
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
    tests = _tests_needed(summary.stop, 3)
    spared = f" The interview asks at the bedside first, and needs {tests}."
    return (
        f"After {plural(step, 'question')} the leading diagnosis is right in {own} of cases, against {simple} for "
        f"naive Bayes and {fixed} for the best fixed order. With every answer it is right in "
        f"{share(summary.scores.accuracy.value)}.{spared if tests else ''}"
    )


def describe_calibration(summary: Summary) -> str:
    errors = [f"{100 * one.error:.1f} with {after_text(one).lower()}" for one in summary.calibration]
    return f"The gap in points between the leader's probability and how often it was right: {listing(errors)}."


def describe_confusion(summary: Summary) -> str:
    mix_ups = [f"{isolated(a)} taken for {isolated(b)} ({times:,})" for a, b, times in commonest_mix_ups(summary, 3)]
    return f"The commonest mistakes: {listing(mix_ups)}." if mix_ups else "No held-out case was mistaken."


def describe_diagnoses(summary: Summary) -> str:
    found = sorted((d.sensitivity.value, d.name) for d in summary.diagnoses if d.sensitivity)
    return f"Found least often: {listing([f'{isolated(name)} ({share(value)})' for value, name in found[:3]])}."


def describe_mistakes(validation: Validation, most: int) -> str:
    """To stand above a list of the `most` surest."""
    count, sure = len(validation.mistakes), f"a wrong diagnosis at {share(CONFIDENT)} or more"
    if not count:
        return f"No held-out case showed {sure}."
    shown = f" These are the {most} surest." if count > most else ""
    return f"{plural(count, 'case')} showed {sure}. The recorded diagnosis may be worth a second look.{shown}"


def describe_subtype(subtype: Subtype) -> str:
    answers = [
        f"{answered(a.question, isolated(a.answer))} ({share(a.share)} against {share(a.elsewhere)})"
        for a in subtype.answers
    ]
    return "; ".join(answers) or "No answer stands out."


def times_right(accuracy: float) -> str:
    """Tenths where they are within a point of the truth, and never "10 times in 10" unless that is so."""
    tenths = round(10 * accuracy)
    if 0 < tenths < 10 and abs(accuracy - tenths / 10) <= TOLERANCE:
        return f"{plural(tenths, 'time')} in 10"
    return f"{plural(min(round(100 * accuracy), 99 + (accuracy == 1)), 'time')} in 100"
