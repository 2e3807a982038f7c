"""What is worked out in a job while the clinician reads: the advice, and where each answer would lead."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.consultation import prompts
from core.consultation.advice import Advice, advise
from core.consultation.explanation import Balance, History, for_and_against, history
from core.consultation.overview import AnswerLine, Bar, answer_lines, bars
from core.consultation.prompts import Kind, Prompt
from core.interview.state import Interview
from core.progress import Progress

Answers = Mapping[str, str | None]
_MOST_PREPARED = 10


@dataclass(frozen=True)
class Outlook:
    """Where one way of answering what is in front would lead."""

    interview: Interview
    most_bars: int
    bars: tuple[Bar, ...]


Prepared = dict[frozenset[tuple[str, str | None]], Outlook]


@dataclass(frozen=True)
class Judgement:
    """What can wait until the next question and the charts are on the screen."""

    advice: Advice
    diagnosis: str
    balance: Balance
    history: History
    answers: tuple[AnswerLine, ...]


def judge(interview: Interview, diagnosis: str, progress: Progress) -> Judgement:
    advice = advise(interview)
    progress.report(0.5)
    balance = for_and_against(interview, diagnosis)
    progress.report(0.8)
    return Judgement(advice, diagnosis, balance, history(interview), answer_lines(interview))


def prepare(interview: Interview, prompt: Prompt, most_bars: int, progress: Progress) -> Prepared:
    """Work out each answer while the clinician reads the question, so that the model's size does not slow the key."""
    prepared: Prepared = {}
    likely = _likely_answers(interview, prompt)
    for answers in likely[:_MOST_PREPARED]:
        progress.report(len(prepared) / len(likely))
        after = interview.answer_all(answers)
        _ = after.ranking, after.next_questions
        prepared[frozenset(answers.items())] = Outlook(after, most_bars, bars(after, most_bars, interview))
    return prepared


def _likely_answers(interview: Interview, prompt: Prompt) -> list[Answers]:
    questions = [interview.model.questionnaire[question_id] for question_id in prompt.questions]
    if prompt.kind is Kind.TICK_LIST:
        return [{question.id: prompts.text_of(question, question.no) for question in questions}]
    return [{questions[0].id: text} for text in (None, *(answer.code for answer in questions[0].answers))]
