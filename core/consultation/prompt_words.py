"""The words around what is put to the clinician."""

from dataclasses import dataclass

from core.consultation.jottings import example_line
from core.consultation.overview import answer_label, awaited, is_confirmed, open_dangers
from core.consultation.prompts import Kind, Prompt, stem_and_rows
from core.interview.state import Interview, Status
from core.languages import test_name
from core.question import Question
from core.support.cell_text import format_number
from core.support.phrases import answered, isolated, listing, percent, plural


@dataclass(frozen=True)
class PromptWords:
    place: str
    """Where in the interview this is."""
    title: str
    help: str = ""
    search_hint: str = "Add findings…"


def words_for(interview: Interview, prompt: Prompt) -> PromptWords:
    questions = [interview.model.questionnaire[question_id] for question_id in prompt.questions]
    match prompt.kind:
        case Kind.OPENING:
            return _opening(interview, has_form=bool(questions))
        case Kind.QUESTION:
            return PromptWords(_place_of(questions[0], interview), questions[0].wording, questions[0].help)
        case Kind.TICK_LIST:
            stem, tick = stem_and_rows(questions)[0], "Tick any that apply"
            return PromptWords(tick, stem) if stem else PromptWords("", tick)
        case Kind.PROPOSAL:
            return _proposal(interview, questions)
        case Kind.WAIT:
            names = awaited(interview, decisive=True) or awaited(interview)
            hint = "It is saved under Cases. Give it a reference (Ctrl+S), so that the results reach the right patient."
            return PromptWords(
                "Waiting",
                f"Waiting for: {listing(list(map(isolated, names)), 2)}",
                hint,
            )
        case Kind.RESULTS:
            return PromptWords("Results", test_name(questions[0]))
        case Kind.NOTHING:
            return PromptWords(
                "All asked", "Nothing is left to ask", "Finish the case with your own diagnosis, or change any answer."
            )


def last_change(interview: Interview, question_ids: tuple[str, ...]) -> str:
    """What undo would take back."""
    questions = [interview.model.questionnaire[question_id] for question_id in question_ids]
    if not questions:
        return ""
    first = questions[0]
    if first.id in interview.put_off:
        return answered(test_name(first), "ordered") if first.test else answered(first.wording, "put off")
    given = [question for question in questions if question.id in interview.replies]
    if not given:
        return answered(first.wording, "removed")
    if len(given) > 1 and first.test:
        return answered(test_name(first), plural(len(given), "result"))
    if len(given) == 1:
        return last_answers(interview, question_ids)
    is_all_absent = all(interview.replies[each.id].code == each.no for each in given)
    return f"None of those {len(given)}" if is_all_absent else plural(len(given), "answer")


def last_answers(interview: Interview, question_ids: tuple[str, ...]) -> str:
    """The same in full, a line for each."""
    questionnaire, given = interview.model.questionnaire, filter(interview.replies.__contains__, question_ids)
    return "\n".join(answered(questionnaire[each].wording, answer_label(interview, each)) for each in given)


def _opening(interview: Interview, has_form: bool) -> PromptWords:
    example = example_line(interview.model)
    such_as = f", such as “{isolated(example)}”" * bool(example)
    if has_form:
        return PromptWords("", "What brought the patient?", search_hint=f"Type findings{such_as}, or press Enter")
    hint = f"Type what you already know, as you would jot it down{such_as}.\nWith nothing to enter, just press Enter."
    return PromptWords("", "What brought the patient?", hint, "The complaint, and any other findings")


def _place_of(question: Question, interview: Interview) -> str:
    status = interview.status(question.id)
    if status is Status.DOES_NOT_APPLY:
        return "Does not apply now: an answer is set aside"
    if question.id in interview.replies:
        return "Changing an answer"
    kinds = {
        "put off earlier": status is Status.PUT_OFF,
        "always asked": question.ask_first,
        "follow-up": question.condition,
    }
    return " · ".join([f"Question {len(interview.replies) + 1}", *(kind for kind, holds in kinds.items() if holds)])


def _proposal(interview: Interview, questions: list[Question]) -> PromptWords:
    name, leader = test_name(questions[0]), isolated(next(iter(interview.posterior)))
    size = f"{plural(len(questions), 'result')} · cost {format_number(max(each.cost for each in questions))}"
    if interview.standing.verdict.stops:
        grounds = f"{leader} is confirmed." if is_confirmed(interview) else "None would tell much more."
        further = "further " * any(interview.model.questionnaire[each].test != "" for each in interview.replies)
        return PromptWords(size, f"No {further}test is needed", f"{grounds} You can still order: {isolated(name)}.")
    return PromptWords(f"Proposed test · {size}", name, _could_change(interview, questions[0].test, leader))


def _could_change(interview: Interview, test: str, leader: str) -> str:
    proposal = next((each for each in interview.tests if each.name == test), None)
    if proposal is None:
        return "It applies only after other answers."
    dangers = [isolated(interview.model.diagnosis_names[place]) for place in open_dangers(interview)]
    safety = f" It may help to rule out {listing(dangers, 2)}." * bool(dangers)
    if not proposal.rivals:
        return f"It could confirm {leader}, and is unlikely to put another of the model's diagnoses ahead.{safety}"
    rivals = listing(list(map(isolated, proposal.rivals)), last="or")
    chance = percent(proposal.overturns)
    return f"It could confirm {leader}, or put {rivals} ahead. The chance that another comes ahead is {chance}.{safety}"
