"""Which exhibits are shown where, and in what order. Each is worked out only if it is shown."""

from collections.abc import Callable, Iterator
from enum import Flag, auto
from functools import cache

from core.progress import SILENT, Progress
from core.support.phrases import isolated
from core.validation import cautions, sentences
from core.validation.detail.answers import answers_of
from core.validation.dossier import Dossier
from core.validation.exhibits import account, accuracy, advice, in_use, probabilities, questions, versus
from core.validation.exhibits.exhibit import Exhibit


class Medium(Flag):
    TERMINAL = auto()
    WINDOW = auto()
    """Beside the tabs that draw a summary's charts."""
    REPORT = auto()


_EVERYWHERE, _ON_REQUEST = ~Medium(0), Medium.WINDOW | Medium.REPORT
_MAYBE_SEEN = (
    "“{}” may have been trained or adapted on these very cases. If so, its figures here flatter it: use cases that "
    "it has not seen."
)
_Topic = tuple[Medium, Callable[[], Exhibit | None]]


def headline(dossier: Dossier) -> str:
    if dossier.comparison:
        return versus.headline(dossier.comparison)
    if dossier.use:
        return in_use.headline(dossier.use)
    assert dossier.validation
    return sentences.headline(dossier.validation.summary)


def warning_texts(dossier: Dossier) -> tuple[str, ...]:
    return (
        *(_MAYBE_SEEN.format(isolated(name)) for name in dossier.maybe_seen_by),
        *(in_use.warning_texts(dossier.use) if dossier.use else ()),
        *(cautions.warning_texts(dossier.validation.summary) if dossier.validation else ()),
    )


def exhibits(dossier: Dossier, medium: Medium, progress: Progress = SILENT) -> list[Exhibit]:
    wanted, found = [make for media, make in _topics(dossier) if medium in media], []
    for done, make in enumerate(wanted):
        progress.report(done / len(wanted))
        if exhibit := make():
            found.append(exhibit)
    return found


def _topics(dossier: Dossier) -> Iterator[_Topic]:
    model, origin = dossier.model, dossier.origin
    if comparison := dossier.comparison:
        yield _EVERYWHERE, lambda: versus.table(comparison)
    if use := dossier.use:
        yield _EVERYWHERE, lambda: in_use.figures(use)
        yield _EVERYWHERE, lambda: in_use.advice(use)
        yield _EVERYWHERE, lambda: in_use.calibration(use)
        yield _EVERYWHERE, lambda: in_use.unlisted(use)
    if not (validation := dossier.validation):
        yield Medium.REPORT, lambda: account.purpose(model)
        return
    summary, answers = validation.summary, cache(lambda: answers_of(validation.scored.cases))
    yield _EVERYWHERE, lambda: accuracy.key_figures(summary)
    yield Medium.REPORT, lambda: accuracy.against_questions(summary)
    yield _EVERYWHERE, lambda: questions.carriers(model, summary)
    yield _EVERYWHERE, lambda: accuracy.sites(validation)
    yield _EVERYWHERE, lambda: accuracy.subgroups(validation)
    yield Medium.REPORT, lambda: account.purpose(model)
    yield Medium.REPORT, lambda: account.data(model, validation, origin, answers())
    yield Medium.REPORT, lambda: account.left_out(origin)
    yield Medium.REPORT, lambda: account.method(model, validation)
    yield Medium.REPORT, lambda: accuracy.against_baselines(summary)
    yield Medium.REPORT, lambda: advice.stopping(summary)
    yield _ON_REQUEST, lambda: advice.under_stress(summary)
    yield _EVERYWHERE, lambda: advice.tests(summary)
    yield _EVERYWHERE, lambda: advice.by_diagnosis(validation)
    yield _EVERYWHERE, lambda: accuracy.by_diagnosis(model, summary)
    yield _ON_REQUEST, lambda: probabilities.roc_curves(model, validation)
    yield Medium.REPORT, lambda: probabilities.of_the_leader(summary)
    yield _ON_REQUEST, lambda: probabilities.calibration_by_diagnosis(model, validation)
    yield _ON_REQUEST, lambda: probabilities.decision_curves(model, validation)
    yield Medium.REPORT, lambda: accuracy.confusion(summary)
    yield Medium.REPORT, lambda: accuracy.mistakes(validation, 25)
    yield Medium.TERMINAL, lambda: accuracy.mistakes(validation, 5)
    yield _ON_REQUEST, lambda: questions.short_form(model, summary)
    yield _ON_REQUEST, lambda: account.characteristics(model, validation, answers())
    yield Medium.REPORT, lambda: account.lone_answers(model, answers())
