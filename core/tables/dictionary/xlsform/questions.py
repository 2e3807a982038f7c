"""An XLSForm of ODK or KoBo as a dictionary: its wording, choices, languages and skip logic."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from core.question import Answer, Question, Scale, Translation
from core.support.answer_words import NO, NOTHING, YES, says_unknown, vocabulary
from core.support.cell_text import spelling_key
from core.tables import concerns
from core.tables.columns.questions import YES_OR_NO, option_wording
from core.tables.columns.unknowns import label_says_unknown
from core.tables.dictionary.exports import field_in
from core.tables.dictionary.fields import left_off, with_choices
from core.tables.dictionary.forms import described, with_form_rules
from core.tables.dictionary.importing import Imported, rule_not_applied
from core.tables.dictionary.syntax import names_in
from core.tables.dictionary.wording import PIPED, unit_in, without_number, xlsform_text
from core.tables.dictionary.xlsform.constraints import limits_and_codes
from core.tables.dictionary.xlsform.rules import Calculations, FormRules
from core.tables.dictionary.xlsform.sheets import Choice, Field, Form, Texts
from core.tables.plan.choices import Entry, Plan
from core.tables.table import Table
from core.tables.vocabulary import in_natural_order, quoted, words_of

_WORDS = vocabulary("no, yes, non, oui, nein, ja, sí, si, sì, não, sim, nee, нет, да, 否, 是")
_LEFT_OFF = {
    "date": concerns.DATE,
    "clock": concerns.DATE,
    "text": concerns.FREE_TEXT,
    "attachment": concerns.ATTACHMENTS,
    "bookkeeping": concerns.BOOKKEEPING,
    "note": concerns.BOOKKEEPING,
}


def import_xlsform(form: Form, table: Table, plan: Plan) -> Imported:
    calculations = Calculations(form)
    fields, wordings = form.fields, _wordings(form)
    entries = [entry for field in fields for entry in _entries(field, wordings[field.name], form, calculations)]
    found = described(table, plan, entries, {field.name: (*field.rules, field.calculation) for field in fields})
    # Outside its own file, a repeat's fields have many values, of which a rule cannot name one.
    apart = {field.name for field in fields if field.repeated and not found.table.find(field.name)}
    askable = tuple(entry for entry in found.plan.entries if entry.question.column not in apart)
    diagnosis = plan.target and field_in(table, plan.target, (entry.question for entry in entries))
    rules = FormRules(calculations, replace(found.plan, entries=askable), diagnosis)
    conditions = {
        entry.question.id: rules.condition(calculations.fields[entry.question.column])
        for entry in askable
        if entry.question.column in calculations.fields and entry.question.width and entry.reason != concerns.FOLLOWS
    }
    problems = [rule_not_applied(name, rule, error) for rule, (name, error) in rules.not_applied.items()]
    unworded = [
        replace(entry, caution=concerns.UNWORDED)
        for entry in found.plan.entries
        if entry.use and not entry.caution and (field := calculations.fields.get(entry.question.column))
        if PIPED in entry.question.wording or not field.labels[""]
    ]
    return with_form_rules(replace(found, plan=found.plan.with_entries(*unworded)), conditions, problems)


def _wordings(form: Form) -> dict[str, Texts]:
    """A bare "Months" makes sense only under the question before it, which an interview may have asked long ago."""
    own = {
        field.name: {code: without_number(xlsform_text(text), field.name) for code, text in field.labels.items()}
        for field in form.fields
    }
    uses, wordings = Counter(texts[""] for texts in own.values()), {}
    for field in form.fields:
        texts, (parent, *others) = own[field.name], set(names_in(field.rules[-1]) if field.rules else ()) or [""]
        bare = 0 < len(texts[""].split()) <= 2 and (uses[texts[""]] > 1 or unit_in(texts[""])[1] == texts[""].lower())
        if bare and own.get(parent, {}).get("") and not others:
            texts = {code: option_wording(own[parent].get(code) or own[parent][""], t) for code, t in texts.items()}
        wordings[field.name] = texts | {"": texts[""] or _from_name(field.name)}
    return wordings


def _from_name(name: str) -> str:
    """`ageInDays` → Age in days."""
    return name if re.search(r"\d\d", name) else " ".join(words_of(name)).capitalize() or name


def _entries(field: Field, wording: Texts, form: Form, calculations: Calculations) -> Iterator[Entry]:
    hints = {code: xlsform_text(text) for code, text in field.hints.items()}
    question = Question(
        field.name,
        wording[""],
        hints[""],
        language=form.language,
        translations=tuple(
            Translation(code, wording.get(code, ""), hints.get(code, "")) for code in wording | hints if code
        ),
        form=form.name,
        headings=tuple((text, "") for text in dict.fromkeys((field.path, *field.labels.values())) if text),
    )
    if field.name in calculations.dates:
        yield left_off(question, concerns.DATE)
    elif field.calculation or field.kind == "calculation":
        yield _calculated(question, field, calculations)
    elif field.kind in _LEFT_OFF:
        yield left_off(question, _LEFT_OFF[field.kind])
    elif field.kind == "number":
        yield Entry(_number(question, field))
    elif field.kind == "several" and field.choices:
        yield from _options(question, field, form)
    else:
        yield Entry(with_choices(question, *_answers_and_unknowns(field, form)))


def _number(question: Question, field: Field) -> Question:
    (limits, codes), (wording, unit) = limits_and_codes(field), unit_in(question.wording)
    return replace(question, wording=wording, scale=Scale(unit, limits=limits), unknown=codes, defined=codes)


def _calculated(question: Question, field: Field, calculations: Calculations) -> Entry:
    """It would repeat the answers that it comes from, unless they are dates, which are never asked."""
    results = set(calculations.results(calculations.terms[field.name])) if field.name in calculations.terms else {"?"}
    if field.choices:
        question = with_choices(question, [_answer(choice) for choice in field.choices], ())
    elif None in results or field.kind == "number":
        question = replace(_number(question, field), unknown=(), defined=())
    elif results - {""} <= {"0", "1"}:
        question = with_choices(question, (Answer("0", "No", ("false",)), Answer("1", "Yes", ("true",))), ())
    elif "?" not in results:
        question = with_choices(
            question, [Answer(text, text) for text in in_natural_order([r for r in results if r])], ()
        )
    if not (dates := calculations.dates_behind(field.name)):
        return Entry(question, use=False, reason=concerns.CALCULATED)
    if question.scale and calculations.is_days(field.name):
        question = replace(question, scale=replace(question.scale, unit="days"))
    sources = dict.fromkeys(without_number(xlsform_text(date.labels[""]), date.name) or date.name for date in dates)
    return Entry(replace(question, help=question.help or f"The form works it out from {quoted(sources)}."))


def _options(question: Question, field: Field, form: Form) -> Iterator[Entry]:
    answers, unknowns = _answers_and_unknowns(field, form)
    answers = [answer for answer in answers if answer not in unknowns] or answers
    codes = tuple(answer.code for answer in answers)
    base = with_choices(question, _no_and_yes(form), [unknown for unknown in unknowns if unknown not in answers])
    base = replace(base, options=codes, defined=(*base.defined, *codes))
    stems = {each.language: each for each in question.translations}
    labels = {choice.code: choice.labels for choice in field.choices}
    for answer in answers:
        names = dict(answer.translations)
        translations = tuple(
            replace(stem, wording=option_wording(stem.wording or question.wording, names.get(code, answer.label)))
            for code, stem in ({code: Translation(code) for code in names} | stems).items()
        )
        raw = dict.fromkeys(labels[answer.code].values())
        option = replace(
            base,
            id=f"{field.name}: {answer.code}",
            wording=option_wording(question.wording, answer.label),
            translations=translations,
            option_of=(field.name, answer.code),
            headings=tuple((heading, label) for heading, _ in question.headings for label in raw),
        )
        keys = {spelling_key(answer.code), spelling_key(answer.label)}
        none = len(answers) > 1 and bool(keys & (NOTHING | {"no"}))
        yield Entry(option, use=not none, reason=concerns.NO_OPTION if none else None)


def _no_and_yes(form: Form) -> tuple[Answer, ...]:
    """For its options, in the form's own words and languages if it has a question with these answers."""
    for field in form.fields:
        own = [_answer(choice) for choice in field.choices[:2]]
        keys = [{spelling_key(text) for text in (each.label, *dict(each.translations).values())} for each in own]
        found = [each for words in (NO, YES) for each, key in zip(own, keys, strict=True) if key & words & _WORDS]
        if len(set(found)) == 2:
            return tuple(
                replace(each, code=code, spellings=()) for each, code in zip(found, ("no", "yes"), strict=True)
            )
    return YES_OR_NO


def _answer(choice: Choice) -> Answer:
    labels = {code: xlsform_text(text) for code, text in choice.labels.items()}
    # An export of labels holds them as they are written.
    written = tuple(text for code, text in choice.labels.items() if spelling_key(text) != spelling_key(labels[code]))
    return Answer(choice.code, labels.pop("") or choice.code, written, tuple(labels.items()))


def _answers_and_unknowns(field: Field, form: Form) -> tuple[list[Answer], list[Answer]]:
    """In English the label decides, since `ref` may be "Referred". In other languages a telling code is enough."""
    answers = [_answer(choice) for choice in field.choices]
    english = form.language.startswith("en") or not form.language
    unknowns = [
        answer
        for answer in answers
        if any(map(label_says_unknown, (answer.label, *dict(answer.translations).values())))
        or (says_unknown(answer.code) and len(answer.code) > 3)
        or (answer.code.lower() in ("dk", "ref") and (not english or answer.label == answer.code))
    ]
    return answers, unknowns
