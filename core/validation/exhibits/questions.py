"""Which questions matter."""

import numpy as np

from core.conditions import questions_named
from core.model import Model
from core.question import Question
from core.summary import Summary
from core.support.phrases import isolated, listing, plural, share, shorten
from core.tables.table import name_key
from core.validation.baselines import best_fixed_order
from core.validation.exhibits.exhibit import Exhibit
from core.validation.sentences import fixed_form_needs, interval


def carriers(model: Model, summary: Summary) -> Exhibit | None:
    if not summary.carriers:
        return None
    return Exhibit(
        "Questions that carry the model",
        "Check that each can be answered before the diagnosis is known. One that cannot flatters every figure.",
        ("Share", "Question"),
        [(share(one.share), _with_column(model.questionnaire[one.question])) for one in summary.carriers],
        "A question's share is of all that the held-out interviews learned about the recorded diagnoses.",
    )


def short_form(model: Model, summary: Summary) -> Exhibit | None:
    if not summary.beats_guessing:
        return None
    needed, accuracy = fixed_form_needs(summary), summary.fixed_order.accuracy
    length = needed or summary.fixed_order.steps
    order = best_fixed_order(model, length, np.random.default_rng(model.training.seed))[:length]
    questions = [model.questions[place] for place in order]
    tests = listing(list(dict.fromkeys(question.test for question in questions if question.test)))
    reach = "about as often as" if needed else "less often than"
    return Exhibit(
        "The best short fixed form",
        f"For work on paper: {plural(length, 'question')} in one order, right {reach} the interview."
        + (f" Every patient needs: {tests}." if tests else ""),
        ("No.", "Question", "Answers", "Right so far"),
        [
            (str(number), _on_paper(question, model), _choices(question), interval(accuracy[number]))
            for number, question in enumerate(questions, 1)
        ],
        "The order is the finished model's. Each held-out case was asked in the order chosen by the model that had not "
        "seen it. For the probabilities, type the forms into a table and predict for it.",
    )


def _on_paper(question: Question, model: Model) -> str:
    wordings = (model.questionnaire[name].wording for name in questions_named(question.condition))
    openers = [f"“{isolated(shorten(wording, 50))}”" for wording in wordings]
    return isolated(question.wording) + (f" (only if it applies, by {listing(openers, 3)})" if openers else "")


def _choices(question: Question) -> str:
    if question.scale:
        return f"A number, in {question.scale.unit}" if question.scale.unit else "A number"
    return shorten(" / ".join(question.labels), 200)


def _with_column(question: Question) -> str:
    """The column first, so that a line which is cut short still names it."""
    same = name_key(question.wording) in name_key(question.id)
    return question.id if same else f"{question.id}: {isolated(question.wording)}"
