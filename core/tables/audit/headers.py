"""What a header says, for the little that cells cannot show: three surnames look like any three answers."""

import re

from core.support.answer_words import vocabulary
from core.tables.table import Column
from core.tables.vocabulary import AGE, words_of

DATE = vocabulary("date, dob, birthdate, birthday, dateofbirth, timestamp, datum, geburtsdatum, fecha, 日期")
MEASURE = AGE | vocabulary(
    """weight, height, count, cells, load, viral, copies, score, income, days, weeks, months, years, g, kg, ml, ul, l,
    kcal"""
)
NUMBERING = vocabulary("id, identifier, no, nr, num, number, code, key, ref, name")

_PATIENT = vocabulary(
    """patient, pat, pt, subject, subj, participant, person, respondent, client, paciente, patienten, pacient, pacjent,
    paziente, пациент, 患者"""
)
_PATIENT_IDS = vocabulary("mrn, pid, patid, ptid, patientid, subjid, subjectid, usubjid, ssn, urn, nhi")
_FILES = vocabulary("record, study, hospital, hosp, nhs, chart, medical")
_NUMBERED = _PATIENT | _FILES | vocabulary("case, row, serial, visit, encounter, sample, insurance, security, account")
_STAFF = vocabulary(
    """doctor, physician, clinician, consultant, surgeon, gp, nurse, provider, arzt, kin, guardian, carer, seen,
    referred, entered, recorded, examined, signed"""
)
_PERSONAL = _PATIENT_IDS | vocabulary(
    """uuid, guid, surname, forename, firstname, lastname, fullname, patientname, initials, email, phone, telephone,
    postcode, zip, zipcode, postal, plz, cep, address, vorname, nachname, prenom, apellido, apellidos, 姓名, tel,
    telefon, jmeno, prijmeni, nazwisko, cognome, latitude, longitude, gps, interviewer, enumerator, fieldworker,
    enqueteur, entrevistador, encuestador"""
)
_NAMES = vocabulary("name, nom, nombre, nome")
_WHOSE = _PATIENT | vocabulary(
    "first, last, full, given, family, middle, maiden, doctor, mother, father, informant, s, of"
)
_WHICH = vocabulary("home, work, mobile, cell, contact, location")
_ITEM_NUMBER = re.compile(r"\bid\d{3,}|(?<=_)id\d{3,}", re.IGNORECASE)


def headers_of(column: Column) -> list[set[str]]:
    """The words of its name, and of any label. `Id10120` numbers a form's item, and says nothing."""
    texts = filter(None, (column.name, column.label))
    return [{word for word in words_of(_ITEM_NUMBER.sub(" ", text)) if not word.isdecimal()} for text in texts]


def mentions(column: Column, words: frozenset[str]) -> bool:
    return any(found & words for found in headers_of(column))


def consists_of(column: Column, words: frozenset[str], others: frozenset[str] = frozenset()) -> bool:
    """Its name or its label has one of `words`, and apart from those only `others`."""
    return any(found & words and found <= words | others for found in headers_of(column))


def names_a_patient(column: Column) -> bool:
    return (
        consists_of(column, _PATIENT, NUMBERING)
        or consists_of(column, frozenset({"id"}))
        or mentions(column, _PATIENT_IDS)
        or (consists_of(column, _FILES, NUMBERING) and mentions(column, NUMBERING))
    )


def names_a_person(column: Column) -> bool:
    return consists_of(column, _PATIENT) or mentions(column, _STAFF)


def names_a_detail(column: Column) -> bool:
    """A name, an address or the like, which different patients may share."""
    return consists_of(column, _NAMES, _WHOSE) or consists_of(column, _PERSONAL, _WHOSE | _WHICH | NUMBERING)


def names_an_identifier(column: Column, varied: bool, numeric: bool) -> bool:
    """Where its cells are `varied`, a hint is enough."""
    if names_a_detail(column) or (consists_of(column, _NUMBERED, NUMBERING) and mentions(column, NUMBERING)):
        return True
    brief = [found for found in headers_of(column) if len(found) <= 4]
    hints = {"id", "identifier"} | (set() if numeric else _PERSONAL)
    whose = (_PATIENT - {"pt", "pat"}) | {"case", "record"}  # PT and PAT are also tests
    return (
        varied
        and not mentions(column, MEASURE)
        and (any(found & hints for found in brief) or consists_of(column, whose))
    )
