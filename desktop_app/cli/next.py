"""`nextdx next`: one step of an interview."""

from argparse import ArgumentParser
from itertools import islice
from pathlib import Path

from core.consultation.advice import advise
from core.consultation.overview import answer_label, bars
from core.consultation.prompt_words import words_for
from core.consultation.prompts import Kind, ranked, recommended, unit_of
from core.consultation.typed_numbers import check_number
from core.errors import AnswerError
from core.files.model_file import load
from core.interview.state import Interview, Status
from core.model import Model
from core.question import Question
from core.support.phrases import bits, listing, shorten
from desktop_app.support.console import check_output, columns, prepare_for_pdf, show, show_json, tell

_SHOWN_QUESTIONS = 5


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add("--answer", nargs=2, action="append", default=[], metavar=("ID", "TEXT"), help="an answer, as in a cell")
    add("--dont-know", nargs=1, action="append", dest="answer", metavar="ID", help="a question not to ask again")
    add("--later", action="append", default=[], metavar="ID", help="a question put off, or a test that is ordered")
    add("--language", metavar="CODE", help="the language of the model's wording, such as fr")
    add("--json", action="store_true", help="print every probability and the whole ranking as JSON")
    add("--export", type=Path, metavar="FILE", help="also write a one-page .pdf, or a FHIR bundle as .json")
    options = parser.parse_args(_shielded(arguments))
    if options.export:
        check_output(options.export, (".pdf", ".json"), [options.model])
    model = load(options.model)
    interview: Interview = (model.in_language(options.language) if options.language else model).interview()
    for name in options.later:
        for question_id in _put_off_by(model, name):
            interview = interview.putting_off(question_id)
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


def _put_off_by(model: Model, name: str) -> list[str]:
    """A question's id, or a test's name."""
    tests = {question.test.casefold(): question.test for question in model.questions if question.test}
    if name in model.questionnaire or not tests:
        return [name]
    if name.casefold() not in tests:
        raise AnswerError(f'The model has no question or test "{name}". Its tests are {listing([*tests.values()])}.')
    return [question.id for question in model.questions if question.test.casefold() == name.casefold()]


def _answer(interview: Interview, question_id: str, text: str | None) -> Interview:
    answered, question = interview.answer(question_id, text), interview.model.questionnaire[question_id]
    if text and not question.understands(text):
        tell(f'{question_id}: "{text}" is not an answer that the model knows, so it was taken as unknown.')
    elif text and question.scale and answered.status(question_id) is Status.ANSWERED:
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
        "next_questions": interview.next_questions,
        "something_else": interview.something_else,
        "advice": {
            "verdict": advice.verdict,
            "state": advice.phase,
            "text": advice.text,
            "oddest": advice.oddest,
            "urgent": bool(advice.urgent),
        },
    }


def _as_text(interview: Interview) -> list[str]:
    likely = [(f"{bar.figure:>5}", bar.name + "".join(f" ({tag})" for tag in bar.tags)) for bar in bars(interview)]
    lines = ["Likely diagnoses", *columns(likely), "", advise(interview).text]
    if interview.next_question is None:
        return lines
    best = [
        (bits(line.merit), line.question.test or line.question.id, shorten(line.label, 80))
        for line in islice(ranked(interview), _SHOWN_QUESTIONS)
    ]
    best = [(merit, name, "" if label == name else label) for merit, name, label in best]
    return [*lines, "", *_to_ask(interview), "", f"Most informative next, in {unit_of(interview)}", *columns(best)]


def _to_ask(interview: Interview) -> list[str]:
    prompt = recommended(interview)
    questions, words = [interview.model.questionnaire[each] for each in prompt.questions], words_for(interview, prompt)
    if prompt.kind in (Kind.QUESTION, Kind.TICK_LIST):
        first, *others = questions
        lines = [f"Next question: {first.wording}", f"  Answer {first.id} with {_expected(first)}"]
        lines += ["Ask these with it"] * bool(others)
    else:
        others = questions
        lines = [f"{words.place}: {words.title}", *[f"  {words.help}"] * (prompt.kind is Kind.PROPOSAL)]
    return [*lines, *columns([(each.id, shorten(each.wording, 60), _expected(each)) for each in others])]


def _expected(question: Question) -> str:
    if question.scale:
        return f"a number in {question.scale.unit}" if question.scale.unit else "a number"
    return "one of " + ", ".join(a.code if a.label == a.code else f"{a.code} ({a.label})" for a in question.answers)
