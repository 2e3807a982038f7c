"""Columns that should not be asked: identifiers, dates, free text, and those that give the diagnosis away."""

import re

import numpy as np

from core.cases import Values
from core.limits import MOST_ANSWERS
from core.question import Question
from core.support.arrays import Floats, Ints
from core.support.cell_text import format_number, spelling_key
from core.tables.columns.questions import Contents
from core.tables.concerns import DATE, FREE_TEXT, GIVE_AWAY, IDENTIFIER, PAIRS, TELLING, Concern
from core.tables.table import Column
from core.tables.vocabulary import MONTHS, NO, TITLE, YES, is_degree, vocabulary, words_of

DIAGNOSIS_WORDS = vocabulary(
    "diagnosis, diagnoses, diagnose, diagnostic, diagnostico, diagnosi, diagnoza, diag, dx, 诊断, диагноз"
)
OUTCOME_WORDS = vocabulary("disease, condition, prognosis, outcome, class, label, target, cause, disorder, pathology")
_CODING_WORDS = vocabulary("icd, icpc, snomed, drg, code, coded, category, group")
_PERSON = vocabulary(
    """patient, pat, pt, subject, subj, participant, person, respondent, client, paciente, patienten, pacient, pacjent,
    paziente, пациент, 患者"""
)
_OTHER_PEOPLE = vocabulary(
    """doctor, physician, clinician, consultant, surgeon, gp, nurse, provider, arzt, kin, guardian, carer,
    seen, referred, entered, recorded, examined, signed"""
)
_AMBIGUOUS = vocabulary("pt, pat")
"""Also the names of tests."""
_RECORD = vocabulary(
    """record, case, study, hospital, hosp, nhs, chart, row, serial, visit, encounter, sample, insurance, security,
    account, medical"""
)
_NUMBERING = vocabulary("id, identifier, no, nr, num, number, code, key, ref")
_PERSON_IDS = vocabulary("mrn, pid, patid, ptid, patientid, subjid, subjectid, usubjid, ssn, urn, nhi")
_PERSON_RECORDS = vocabulary("record, study, hospital, hosp, nhs, chart, medical")
_PERSONAL = _PERSON_IDS | vocabulary(
    """uuid, guid, surname, forename, firstname, lastname, fullname, patientname, initials, email, phone, telephone,
    postcode, zip, zipcode, postal, address, vorname, nachname, prenom, apellido, apellidos, 姓名, tel, telefon, jmeno,
    prijmeni, nazwisko, cognome"""
)
_NAMES = vocabulary("name, nom, nombre, nome")
_NAME_PARTS = _PERSON | vocabulary("first, last, full, given, family, middle, maiden, doctor, mother, father, s")
_PERSON_PLACES = vocabulary("home, work, mobile, cell, contact")
_DATE_WORDS = vocabulary("date, dob, birthdate, birthday, dateofbirth, timestamp, datum, geburtsdatum, fecha, 日期")
_TEXT_WORDS = vocabulary("note, notes, comment, comments, remark, remarks, narrative, freetext, text, description")
_NINES = re.compile(r"99+(?:\.9+)?")
_SAMPLE_ROWS = 100_000
_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    rf"(?:[a-z]+,? )?(?:\d{{4}}[-/.年] ?\d\d?[-/.月] ?\d\d?|\d\d?([-/.]) ?\d\d?\1 ?(?:\d{{4}}|\d\d)\b"
    rf"|\d\d?(?:st|nd|rd|th|\.)?[-/ ]?(?:{_MONTH}|[^\W\d]{{3,9}}\.?(?= \d{{4}}))[-/, ]*\d\d"
    rf"|{_MONTH}[ -]\d\d?(?:st|nd|rd|th)?[, -]+\d\d|{_MONTH}[ -]\d{{4}}|(?:19|20)\d\d-[01]\d$)"
    r"|(?:[01]?\d|2[0-3]):[0-5]\d(?::\d\d|\s?[ap]m)|(?:0\d|1\d|2[0-3]):[0-5]\d$"
)
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+$")
_TITLED = re.compile(TITLE)
_SERIAL = re.compile(r"[a-z]{1,4}[-/ ]?\d{5,}[a-z]?|\d{6}/\d{3,4}|[0+][\d ()-]{8,}")
_PAIR = re.compile(r"\d{2,3} ?/ ?\d{2,3}")
_ICD = re.compile(r"[a-z]\d\d(?:\.?\d{1,3})?")


def sample_rows(column: Column) -> Column:
    """Enough of a column to tell whether it is private, without parsing a million different identifiers."""
    return column if len(column.texts) <= _SAMPLE_ROWS else column.take(np.arange(len(column.index)) < _SAMPLE_ROWS)


def privacy_reason(contents: Contents) -> Concern | None:
    """Why this column's cells should stay out of models and projects, if they should."""
    column, keys = contents.column, contents.keys
    words = words_of(column.name)
    if not keys or keys <= YES | NO or (column.value_labels and not contents.is_number):
        return None
    sample = [spelling_key(text) for text in contents.texts[:: len(contents.texts) // 200 + 1]]
    if sum(bool(_DATE.match(key)) for key in sample) > len(sample) / 2 or _named_date(contents, words):
        return DATE
    varied = len(keys) > 20 or len(keys) > contents.filled / 2
    numbers = contents.numbers[contents.known]
    fractions = bool((numbers % 1 > 0).sum() > len(numbers) / 4)
    if _named_identifier(words, varied, contents.is_number) and not fractions and not all(map(is_degree, sample)):
        return IDENTIFIER
    if _names_people(contents, words) or sum(bool(_SERIAL.fullmatch(key)) for key in sample) > len(sample) / 2:
        return IDENTIFIER
    if contents.is_number or not np.isnan(numbers).any():
        return IDENTIFIER if _numbers_records(contents, words) else None
    if any(map(_EMAIL.match, sample)):
        return IDENTIFIER
    wordy = np.mean([max(len(key.split()), len(key) / 12) for key in sample]) > 3
    called_text = bool(_TEXT_WORDS.intersection(words[-1:]))
    seldom_repeated = len(keys) > contents.filled / 2 and (len(keys) >= 8 or wordy or called_text)
    if seldom_repeated or len(keys) > min(MOST_ANSWERS, max(50, contents.filled / 10)):
        return FREE_TEXT if wordy or called_text else PAIRS if all(map(_PAIR.fullmatch, sample)) else IDENTIFIER
    if len(keys) == contents.filled and any(" " in key and not is_degree(key) for key in sample):
        return FREE_TEXT
    return FREE_TEXT if called_text and not all(map(is_degree, sample)) and words[-1] != "description" else None


def names_a_patient(name: str) -> bool:
    words = set(words_of(name))
    subject = words - _NUMBERING
    if not subject:
        return words == {"id"}
    return bool(words & _PERSON_IDS) or subject <= _PERSON or (subject < words and subject <= _PERSON_RECORDS)


def _names_people(contents: Contents, words: list[str]) -> bool:
    """`Dr Patel`, or `Anna Berg` however often she came. `Left Arm` looks the same, so it takes a header or many."""
    texts = contents.texts[:200]
    titled = sum(bool(_TITLED.match(text.lower())) and text[1].islower() for text in texts)  # not "MR normal"
    if titled > max(1, len(texts) / 2):
        return True
    full_names = sum(1 < len(text.split()) < 5 and text.istitle() and not is_degree(text) for text in texts)
    if len(texts) > 1 and (set(words) <= _PERSON or _OTHER_PEOPLE.intersection(words)):
        return full_names > 0.8 * len(texts)
    return full_names == len(texts) >= max(8, contents.filled / 5)


def _named_date(contents: Contents, words: list[str]) -> bool:
    """Days counted from 1900, or 20240131, under a header that says so."""
    if not _DATE_WORDS.intersection(words):
        return False
    numbers = contents.numbers[~np.isnan(contents.numbers)]
    return bool(np.median(np.abs(numbers)) > 1900) if len(numbers) else len(contents.keys) > 12


def _named_identifier(words: list[str], varied: bool, numeric: bool) -> bool:
    found = {word for word in words if not word.isdecimal()}
    numbered = (
        bool(found & _NUMBERING) and bool(found & (_PERSON | _RECORD)) and found <= _PERSON | _RECORD | _NUMBERING
    )
    if numbered or found == {"id"} or (found & _NAMES and found <= _NAMES | _NAME_PARTS):
        return True
    if found & _PERSONAL and (
        (varied and not numeric) or found <= _PERSONAL | _PERSON_PLACES | _NAME_PARTS | _NUMBERING
    ):
        return len(found) <= 4
    ends_in_id = bool(words) and bool({words[0], words[-1]} & {"id", "identifier"})
    return varied and (ends_in_id or (bool(found) and found <= (_PERSON - _AMBIGUOUS) | {"case", "record"}))


def _numbers_records(contents: Contents, words: list[str]) -> bool:
    """Whole numbers that never repeat, although measurements so close together would."""
    column = contents.column
    values = contents.numbers[~np.isnan(contents.numbers)]
    count = len(values)
    if count < 3 or count < 0.98 * contents.filled or (values != values.round()).any() or "age" in words:
        return False
    low, high = float(values.min()), float(values.max())
    unnamed = column.unnamed or words in (["unnamed", "0"], ["index"])
    in_order = contents.numbers[column.index]
    rising = bool((np.diff(in_order[~np.isnan(in_order)]) > 0).all())
    counts_rows = low in (0, 1) and high - low == count - 1 and rising and count >= 8
    crowded = count >= 20 and (rising or count**2 > 30 * (high - low) > 0)
    long = count >= 8 and low >= 1e7 and len(f"{low:.0f}") == len(f"{high:.0f}") and bool((values % 10).any())
    return unnamed or counts_rows or crowded or long


def leak(question: Question, values: Values, labels: Ints, diagnoses: tuple[str, ...], target: str) -> Concern | None:
    """GIVE_AWAY for a recoding of the diagnosis, TELLING for a sign or measure as good as one, else nothing."""
    words = set(words_of(question.id))
    hinted = bool(words & (DIAGNOSIS_WORDS | OUTCOME_WORDS | _CODING_WORDS)) or set(words_of(target)) < words
    keys = [spelling_key(answer.label) for answer in question.answers]
    names = {spelling_key(name) for name in diagnoses if not name.isdecimal()}
    sign = bool(keys) and all(map(is_degree, keys))
    hinted |= bool(keys) and not sign and all(key in names or _ICD.fullmatch(key) for key in keys)
    if not hinted and (len(values.distinct) < len(diagnoses) / 2 or len(values.distinct) > 20 * len(diagnoses)):
        return None
    table = _cross_table(values, labels, len(diagnoses))
    cases = int(table.sum())
    repeated = table[table.sum(axis=1) > 1]
    mistakes = repeated.sum() - repeated.max(axis=1, initial=0).sum()
    guessing = repeated.sum() - repeated.sum(axis=0).max(initial=0)
    if not guessing or repeated.sum() < 0.7 * cases:
        return None
    if hinted:
        # A chapter or a group follows from the diagnosis, although it does not name one.
        uncommon = cases - table.sum(axis=1).max()
        follows = not sign and uncommon >= 10 and cases - table.max(axis=0).sum() <= 0.02 * uncommon
        return GIVE_AWAY if mistakes <= 0.1 * guessing or follows else None
    if mistakes > 0.1 * guessing or guessing < 10 or cases < (labels >= 0).sum() / 2:
        return None
    measure = question.scale is not None and not 2 < len(table) <= 1.2 * len(diagnoses)
    return TELLING if sign or measure or mistakes > 0.02 * guessing else GIVE_AWAY


def likely_code(values: Floats) -> Concern | None:
    """The highest number might be a code for unknown, but is too near the others to be taken for one."""
    top = np.unique(values[~np.isnan(values)])[-2:]
    if len(top) < 2 or not _NINES.fullmatch(format_number(top[1])) or top[1] < 1.1 * top[0]:
        return None
    return Concern("likely_code", (format_number(top[1]),))


def _cross_table(values: Values, labels: Ints, diagnoses: int) -> Ints:
    """(values that occur, diagnoses) counts over at most 100,000 cases, which is plenty to judge by."""
    step = len(labels) // 100_000 + 1
    levels, rank = np.unique(values.distinct, return_inverse=True)
    rank, labels = rank[values.index[::step]], labels[::step]
    counted = (labels >= 0) & ~np.isnan(levels)[rank]
    if len(levels) * diagnoses > 1 << 24:
        return np.zeros((0, diagnoses), dtype=int)
    table = np.bincount(rank[counted] * diagnoses + labels[counted], minlength=len(levels) * diagnoses)
    table = table.reshape(len(levels), diagnoses)
    return table[table.any(axis=1)]
