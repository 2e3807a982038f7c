"""`nextdx next`: one step of an interview."""

from argparse import ArgumentParser
from pathlib import Path

from core.consultation.advice import advise
from core.consultation.overview import answer_label, bars
from core.consultation.typed_numbers import check_number
from core.files.model_file import load
from core.interview.state import Interview, Status
from core.support.phrases import bits, percent, shorten
from desktop_app.support.console import check_output, columns, prepare_for_pdf, show, show_json, tell

_SHOWN_QUESTIONS = 5


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("--answer", nargs=2, action="append", default=[], metavar=("ID", "TEXT"), help="an answer, as in a cell")
    add("--dont-know", nargs=1, action="append", dest="answer", metavar="ID", help="a question not to ask again")
    add("--json", action="store_true", help="print every probability and the whole ranking as JSON")
    add("--export", type=Path, metavar="FILE", help="also write a one-page .pdf, or a FHIR bundle as .json")
    options = parser.parse_args(_shielded(arguments))
    if options.export:
        check_output(options.export, (".pdf", ".json"), [options.model])
    interview: Interview = load(options.model).interview()
    for question_id, *text in options.answer:
        interview = _answer(interview, question_id, text[0].strip() if text else None)
    for question_id in interview.replies:
        if interview.status(question_id) is Status.DOES_NOT_APPLY:
            tell(f"{question_id} does not apply, given the other answers, so its answer is set aside.")
    if options.export:
        _export(interview, options.export)
    if options.json:
        show_json(_as_json(interview))
    else:
        show(*_as_text(interview))


def _shielded(arguments: list[str]) -> list[str]:
    """An answer such as `-1,5` or `-ve` is no flag, and argparse takes nothing with a leading space for one."""
    return [
        f" {word}" if at >= 2 and arguments[at - 2] == "--answer" and not word.startswith("--") else word
        for at, word in enumerate(arguments)
    ]


def _answer(interview: Interview, question_id: str, text: str | None) -> Interview:
    answered, question = interview.answer(question_id, text), interview.model.questionnaire[question_id]
    if text and question.scale and answered.status(question_id) is Status.ANSWERED:
        query = check_number(question, text).query
        if query:
            tell(f"{question_id}: {query} It was read as {answer_label(answered, question_id)}.")
    return answered


def _export(interview: Interview, path: Path) -> None:
    from core.consultation.case import Case

    if path.suffix.lower() == ".pdf":
        prepare_for_pdf()
        from desktop_app.reports.consultation import save_pdf

        save_pdf(Case(interview), path)
    else:
        from core.files.fhir import save_bundle

        save_bundle(Case(interview), path)
    tell(f"Saved {path}")


def _as_json(interview: Interview) -> dict[str, object]:
    advice = advise(interview)
    return {
        "posterior": interview.posterior,
        "ranking": interview.ranking,
        "next_question": interview.next_question,
        "advice": {"verdict": advice.verdict.name.lower(), "text": advice.text, "oddest": advice.oddest},
    }


def _as_text(interview: Interview) -> list[str]:
    questionnaire = interview.model.questionnaire
    likely = [(f"{percent(bar.probability):>4}", bar.name + " (can't miss)" * bar.cant_miss) for bar in bars(interview)]
    lines = ["Likely diagnoses", *columns(likely), "", advise(interview).text]
    if interview.next_question is None:
        return lines
    question = questionnaire[interview.next_question]
    choices = [a.code if a.label == a.code else f"{a.code} ({a.label})" for a in question.answers]
    expected = f"a number{f' in {question.scale.unit}' * bool(question.scale.unit)}" if question.scale else ""
    ranked = [
        (bits(gain), name, "" if questionnaire[name].wording == name else shorten(questionnaire[name].wording, 80))
        for name, gain in interview.ranking[:_SHOWN_QUESTIONS]
    ]
    return [
        *lines,
        "",
        f"Next question: {question.wording}",
        f"  Answer {question.id} with {expected or 'one of ' + ', '.join(choices)}",
        "",
        "Most informative next, in bits",
        *columns(ranked),
    ]
