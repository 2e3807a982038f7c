"""Columns that say when and how a form was filled in, and nothing about the patient."""

import re
from collections.abc import Sequence

from core.support.answer_words import vocabulary
from core.support.case_columns import is_reserved
from core.tables.audit import headers
from core.tables.audit.screening import holds_years, whole_within
from core.tables.columns.contents import Contents
from core.tables.concerns import BOOKKEEPING, DATE, Concern
from core.tables.vocabulary import MONTHS

# A duration looks like any measurement, but each program gives its columns the same names in every language.
_PROGRAMS = [
    re.compile(pattern.replace(" ", ""))
    for pattern in (
        # Qualtrics
        "startdate|enddate|status|ipaddress|progress|durationinseconds|finished|recordeddate|responseid|recipient.+"
        "|externalreference|location(lat|long)itude|distributionchannel|userlanguage|qrecaptchascore"
        "|.+(firstclick|lastclick|pagesubmit|clickcount)",
        # ODK, KoBo and SurveyCTO
        "submissiondate|starttime|endtime|start|end|today|deviceid|subscriberid|simid|simserial|username|duration|key"
        "|(meta)?(instance(id|name)|rootuuid|audit)|submitter(id|name)|attachments(present|expected)|status|reviewstate"
        "|edits|formversion|formdefversion|id|uuid|submissiontime|validationstatus|notes|submittedby|version|tags|index"
        "|setof.+|parentkey|isvalidated|formhubuuid|(meta)?deprecatedid"
        "|.+(latitude|longitude|altitude|accuracy|precision)",
        # SurveyMonkey, LimeSurvey and Microsoft Forms
        "respondentid|collectorid|startdate|enddate|ipaddress|customdata1|submitdate|lastpage|startlanguage|seed|token"
        "|datestamp|ipaddr|refurl|interviewtime|grouptime.+|starttime|completiontime|lastmodifiedtime|totalpoints",
    )
]
_COMMON_WORDS = vocabulary(
    "status, progress, finished, start, end, today, duration, key, id, notes, version, index, seed"
)
_REDCAP = re.compile(
    r"redcap_\w+|\w+_timestamp|Survey (Timestamp|Identifier).*|Event Name|Data Access Group"
    r"|Repeat (Instrument|Instance)"
)
_FORM_STATUS = ({"0", "1", "2"}, {"incomplete", "unverified", "complete"})
_LAST_DAYS = (12, 28, 29, 30, 31)
_PARTS = vocabulary("day, dd, month, mm, hour, minute, weekday, week, tag, monat, jour, mois, dia, mes, giorno, mese")
_OCCASIONS = headers.DATE | vocabulary("of, the, visit, interview, admission, discharge, birth, death, entry, survey")


def bookkeeping(surveyed: Sequence[Contents], names: Sequence[str]) -> dict[str, Concern]:
    """By the columns' names. `names` are those of the whole table."""
    found = dict.fromkeys(_date_parts(surveyed), DATE)
    redcap = any(name == "record_id" or name.startswith("redcap_") or "___" in name for name in names)
    for contents in surveyed:
        name, keys = contents.column.name, contents.keys
        status = keys <= _FORM_STATUS[1] or (redcap and keys <= _FORM_STATUS[0])
        about_form = status and bool(re.search(r"_complete$|^Complete\?", name))
        if about_form or is_reserved(name) or _REDCAP.fullmatch(name):
            found[name] = BOOKKEEPING
    keys_of = {name: re.sub(r"[\W_]", "", name.lower()) for name in names}
    for program in _PROGRAMS:
        own = [name for name, key in keys_of.items() if program.fullmatch(key)]
        distinctive = sum(keys_of[name] not in _COMMON_WORDS or name[0] == "_" for name in own)
        if len(own) >= 3 and distinctive >= 2:
            found |= dict.fromkeys(_beside_each_other(own, names, keys_of), BOOKKEEPING)
    return found


def _beside_each_other(own: list[str], names: Sequence[str], keys_of: dict[str, str]) -> list[str]:
    """A program writes its columns together, so a `duration` among the symptoms is one of them."""
    places = {place for place, name in enumerate(names) if name in own}
    alone = {names[place] for place in places if not {place - 1, place + 1} & places}
    return [name for name in own if name not in alone or keys_of[name] not in _COMMON_WORDS or name[0] == "_"]


def _date_parts(surveyed: Sequence[Contents]) -> list[str]:
    """Days and months, under a header that says so, or running through the calendar beside a column of years."""
    years = [place for place, contents in enumerate(surveyed) if holds_years(contents)]
    found = []
    for place, contents in enumerate(surveyed):
        column, numbers = contents.column, whole_within(contents, 0, 59)
        months = len(contents.keys) > 6 and {key[:3] for key in contents.keys} <= {month[:3] for month in MONTHS}
        if len(numbers) < 3 and not months:
            continue
        calendar = months or (numbers.min() > 0 and numbers.max() in _LAST_DAYS and len(numbers) > 0.6 * numbers.max())
        # A month's name alone may be asked for its season.
        named = not months and headers.consists_of(column, _PARTS, _OCCASIONS)
        named = named and (calendar or headers.mentions(column, _OCCASIONS))
        beside = any(abs(place - year) <= 2 for year in years) and not headers.mentions(column, headers.MEASURE)
        if named or (calendar and beside):
            found.append(column.name)
    return found
