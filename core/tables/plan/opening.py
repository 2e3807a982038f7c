"""The questions that a case could open with: what brought the patient, and what is always known."""

import re
from dataclasses import replace

from core.question import Question
from core.support.answer_words import SEX_WORDS, SEXES, vocabulary
from core.support.cell_text import spelling_key
from core.tables.decisions import Alternative, Decision, Topic
from core.tables.plan.choices import Plan
from core.tables.vocabulary import AGE, is_degree, quoted, words_of

_BESIDE = vocabulary(
    """patient, patients, s, the, of, your, what, is, in, at, years, year, yrs, y, months, group, band, category, birth,
    admission, presentation, visit, deceased, child, current, biological, anos, ans, jahre, jahren, du, del, de"""
)
_SOMEONE_ELSE = vocabulary("respondent, interviewer, informant, mother, father, parent, partner, carer, caregiver")
_HOW_OLD = re.compile(r"how old (?:are you|is|was the (?:patient|child|deceased)$)")
_COMPLAINT = re.compile(
    r"(?:presenting|chief|main|primary|principal|initial) (?:complaint|symptom|problem|concern)|^complaints?$|^cc$"
    r"|reason for (?:the )?(?:visit|encounter|consultation|attendance|presentation)$|what br(?:ings|ought)"
    r"|initial evidence|self report|motif de (?:la )?consultation|motivo d[aei] (?:la )?consulta"
    r"|queixa principal|leitsymptom|hauptbeschwerde|vorstellungsgrund|beratungsanlass|hoofdklacht|жалоб|主诉"
)
_FIRST = Alternative("first", "Ask first", "Every case opens with {it}.", "set Ask first to yes in a dictionary")
_LATER = Alternative("later", "Only if it helps", "{they} asked when useful.", "leave Ask first empty")
COMPLAINT = Topic(
    "complaint",
    "Open each case with {asked}?",
    "It seems to say what brought the patient.",
    (_FIRST, _LATER),
    "Ask first",
)
ALWAYS_KNOWN = Topic(
    "always_known",
    "Open each case with {asked}?",
    "A clinician knows {it} before asking anything.",
    (_FIRST, _LATER),
    "Ask first",
)


def opening_suggestions(plan: Plan) -> tuple[Decision[Plan], ...]:
    """For the wizard. Until the analyst accepts one, it changes nothing."""
    own = (q for q in plan.used if not q.test and not any(_SOMEONE_ELSE.intersection(words) for words in _headers(q)))
    free = sorted(own, key=lambda question: bool(question.condition))  # a form may put all behind its consent
    complaint = [q.column for q in free if _says_complaint(q)][:1]
    known = [q.column for fits in (_is_age, _is_sex) for q in [q for q in free if fits(q)][:1]]
    found = (
        _suggestion(plan, topic, names) for topic, names in ((COMPLAINT, complaint), (ALWAYS_KNOWN, known)) if names
    )
    # One that was accepted here stays in the list. What a dictionary already asks first needs no suggesting.
    return tuple(each for each in found if each.taken == "later" or (each.columns[0], each.topic.code) in plan.settled)


def _suggestion(plan: Plan, topic: Topic, names: list[str]) -> Decision[Plan]:
    def settle(plan: Plan, code: str) -> Plan:
        own = (entry for entry in plan.entries if entry.question.column in names)
        return plan.with_entries(*(replace(e, question=replace(e.question, ask_first=code == "first")) for e in own))

    taken = "first" if all(question.ask_first for question in plan.used if question.column in names) else "later"
    words = {"it": "them", "they": "They are"} if len(names) > 1 else {"it": "it", "they": "It is"}
    worded = {question.column: question.wording for question in plan.used if question.form and not question.option_of}
    words["asked"] = quoted([worded.get(name, name) for name in names])
    return Decision(topic, tuple(names), taken, True, settle, words)


def _headers(question: Question) -> list[list[str]]:
    return [words_of(question.column), words_of(question.wording)]


def _is_called(question: Question, names: frozenset[str]) -> bool:
    return not question.option_of and any(names & set(w) and set(w) <= names | _BESIDE for w in _headers(question))


def _is_age(question: Question) -> bool:
    return _is_called(question, AGE) or any(_HOW_OLD.match(" ".join(words)) for words in _headers(question))


def _is_sex(question: Question) -> bool:
    labels = {spelling_key(answer.label) for answer in question.answers}
    return _is_called(question, SEX_WORDS) or (len(labels) <= 4 and all(labels & words for words in SEXES))


def _says_complaint(question: Question) -> bool:
    listed = (
        question.option_of or not all(is_degree(spelling_key(label)) for label in question.labels) or question.width > 4
    )
    return bool(listed) and any(_COMPLAINT.search(" ".join(words)) for words in _headers(question))
