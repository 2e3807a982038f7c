import csv
import random
from types import SimpleNamespace

import numpy as np
import pytest

import core
from core.errors import TableError
from core.tables import concerns
from core.tables.apply.preparing import prepare
from core.tables.dictionary.conditions import format_condition
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.reading import is_dictionary
from core.tables.dictionary.syntax import parse
from core.tables.dictionary.xlsform.sheets import SHEETS, read_form
from core.tables.loading import read_sheets
from tests.core.tables.dictionary.odk import CHOICES, SURVEY, Odk, assert_offers_what_odk_shows, write_form
from tests.core.tables.samples import SHARED, needs_shared, with_column, write

WHO = SHARED / "formats/xlsform/who_va_2016.xlsx"
QUICK = {"components": 1, "runs": 1, "calibrate": False}


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    folder = tmp_path_factory.mktemp("field")
    form = write_form(folder)
    odk = Odk(form)
    submissions = odk.submissions(200, consent="yes")
    export = write(folder, odk.export(submissions), "export.csv")
    return SimpleNamespace(
        form=form, odk=odk, submissions=submissions, export=export, **vars(prepare(export, "dx", form))
    )


def test_wording_choices_and_codes_come_from_the_form(field):
    questions = field.plan.questionnaire()
    wordings = {name: questions[name].wording for name in ("consent", "sex", "fever", "fever_days", "signs: neck")}
    assert list(wordings.values()) == [
        *("Did they agree?", "Sex of …", "Fever?", "Fever? Days", "Which signs? Stiff neck, or pain")
    ]
    fever, days = questions["fever"], questions["fever_days"]
    assert (fever.help, fever.labels, fever.unknown[:2]) == ("Felt or measured", ("Yes", "No"), ("dk", "ref"))
    assert (days.scale.limits, days.scale.unit, days.unknown[:2]) == ((1, 30), "days", ("99", "88"))
    assert [(each.label, each.translations) for each in questions["signs: rash"].answers] == [
        *(("No", (("fr", "Non"),)), ("Yes", (("fr", "Oui"),)))
    ]
    assert [e.question.id for e in field.plan.entries if e.caution == concerns.UNWORDED] == ["sex", "ageInYears"]
    assert questions["age_given"].value_of("99") == 99
    assert questions["place"].labels == ("At home", "Referred", "Other")
    assert (field.problems, field.plan.target) == ((), "visit-dx")
    assert set(prepare(field.export, "dx", field.form).cases.diagnoses) == {"Influenza", "Malaria"}


def test_text_dates_and_bookkeeping_stay_off(field):
    off = {entry.question.id: entry.reason for entry in field.plan.entries if not entry.use}
    assert off["informant"] == off["place_other"] == concerns.FREE_TEXT
    assert off["dob"] == off["start"] == concerns.DATE
    assert off["SubmitterName"] == off["thanks"] == concerns.BOOKKEEPING
    assert off["age"] == off["adult"] == concerns.CALCULATED
    assert "Text 0." not in repr(field.plan) and "Collector" not in repr(field.plan)
    questions = field.plan.questionnaire()
    assert [question.id for question in questions if not question.evidence] == ["consent"]
    assert format_condition(questions["ageInYears"].condition).endswith("selected([dob_known], 'yes')")


def test_an_interview_offers_what_odk_shows(field, tmp_path):
    core.save(core.train(field.export, "dx", dictionary=field.form, **QUICK), tmp_path / "field.nextdx")
    model = core.load(tmp_path / "field.nextdx")
    for held in field.odk.submissions(40, seed=1):
        assert_offers_what_odk_shows(model, held)


def test_many_cases_at_once_agree_with_odk(field):
    cases = prepare(field.export, "dx", field.form).cases
    questions, everything = cases.questionnaire, np.ones((len(cases), len(cases.questionnaire)), dtype=bool)
    found = questions.applicability(len(cases), lambda place: cases.columns[place].values, everything)
    # A table's values do not tell a refusal or a blank from "don't know".
    plain = [n for n, held in enumerate(field.submissions) if held["dx"] in ("flu", "mal")]
    rows = {row: place for place, row in enumerate(cases.rows.tolist())}
    compared = 0
    for held, row in ((field.submissions[n], rows[n + 2]) for n in plain):
        if not any(held.get(name) in ("ref", "88", "") for name in ("pregnant", "fever", "fever_days", "signs")):
            shown = [q.column in held and (q.id != "ageInYears" or bool(held[q.id])) for q in questions]
            assert found.applies[row].tolist() == shown == (~found.excluded[row]).tolist()
            compared += 1
    assert compared > 50


def test_the_form_survives_our_own_dictionary(field, tmp_path):
    export_dictionary(field.plan, tmp_path / "own.xlsx")
    again = prepare(field.export, "dx", tmp_path / "own.xlsx")
    for theirs in field.plan.questionnaire():
        ours = again.plan.questionnaire()[theirs.id]
        assert (ours.id, ours.wording, ours.labels) == (theirs.id, theirs.wording, theirs.labels)
        assert (ours.condition, ours.translations) == (theirs.condition, theirs.translations)


def test_a_rule_that_is_not_understood_is_listed_and_its_group_still_holds(field, tmp_path):
    survey = SURVEY.replace("not(selected(${pregnant}, 'yes'))", "regex(${sex}, 'f.*')")
    survey = survey.replace("Chills?|||", "Chills?|||${dob} != '' and ").replace("${fever} != 'no'", "${dx} = 'flu'")
    prepared = prepare(field.export, "dx", write_form(tmp_path, survey))
    assert [problem.split('"')[1] for problem in prepared.problems] == ["xray", "chills"]
    assert format_condition(prepared.plan.entry("xray").question.condition) == "selected([consent], 'yes')"
    assert prepared.plan.entry("signs: rash").reason == concerns.FOLLOWS


def test_nothing_that_rests_on_the_diagnosis_is_asked(field, tmp_path):
    more = """select_one dx|dx|Diagnosis
calculate|is_flu|||||if(${dx} = 'flu', 1, 0)
select_one yn|treated|Treated?|||${is_flu} = 1
select_one yn|late|Late?|||${treated} = 'yes'
select_one yn|admitted|Admitted?|||${dx} != '' and not(${fever_days}) and boolean(${signs})
select_one sex|staff|Name of enumerator"""
    rows, rng = field.odk.export(field.submissions), random.Random(0)
    for name, codes in {"is_flu": "01", "staff": ["male", "female"]}.items():
        rows = with_column(rows, name, [rng.choice(codes) for _ in field.submissions])
    for name in ("treated", "late", "admitted"):
        rows = with_column(rows, name, [rng.choice(["yes", "no"]) for _ in field.submissions])
    form = write_form(tmp_path, SURVEY.replace("select_one dx|dx|Diagnosis", more))
    plan = prepare(write(tmp_path, rows), "dx", form).plan
    assert [plan.entry(name).reason for name in ("late", "staff")] == [concerns.FOLLOWS, concerns.IDENTIFIER]
    questions = plan.questionnaire()
    assert not {"is_flu", "treated", "late", "staff"} & {question.id for question in questions}
    for days, rash, shown in [("", "yes", True), ("3", "yes", False), ("", "", False)]:
        answers = {"consent": "yes", "fever": "yes", "fever_days": days} | dict.fromkeys(
            (question.id for question in questions if question.option_of), rash
        )
        assert questions.applicability_for(answers).applies[0, questions.place("admitted")] == shown


def test_a_field_that_the_export_lacks_is_asked_if_rules_need_it(field, tmp_path):
    header, *rows = field.odk.export(field.submissions)
    kept = [place for place, name in enumerate(header) if not name.endswith(("-sex", "-xray"))]
    export = write(tmp_path, [[row[place] for place in kept] for row in (header, *rows)])
    model = core.train(export, "dx", dictionary=field.form, **QUICK)
    assert not model.questionnaire["sex"].evidence and "xray" not in model.questionnaire
    for held in field.submissions[:10]:
        assert_offers_what_odk_shows(model, held)


def test_other_spellings_of_a_form_read_alike(field, tmp_path):
    survey = SURVEY.replace("type|", "Type|").replace("relevant|calculation", "Relevance|calculate")
    survey = (
        survey.replace("select_one", "select one").replace("integer|", "int|").replace("begin group", "begin_group")
    )
    survey = (
        survey.replace("::English (en)", ":English").replace("::Français (fr)", "::French").replace("'yes'", "‘yes’")
    )
    other = write_form(tmp_path, "\n" + survey, CHOICES.replace("list_name", "list name"), "form_id\nfevers")
    assert is_dictionary(other) and not is_dictionary(field.export)
    assert prepare(field.export, "dx", other).plan == field.plan


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("select_one sex", "select_one gender", 'row 6: The sheet "choices" has no list "gender"'),
        ("end group\nselect_one dx", "select_one dx", "row 5: The group never ends"),
        ("start|start", "end group", "row 2: It ends a group that was never begun"),
    ],
)
def test_a_broken_form_names_its_row(field, tmp_path, old, new, message):
    with pytest.raises(TableError, match=message):
        prepare(field.export, "dx", write_form(tmp_path, SURVEY.replace(old, new)))


@pytest.fixture(scope="module")
def who(tmp_path_factory):
    odk, rng = Odk(WHO), random.Random(0)
    rows = odk.export(odk.submissions(120, Id10013="yes"), split=0)
    export = write(tmp_path_factory.mktemp("who"), with_column(rows, "cause", lambda *_: rng.choice("AB")))
    return odk, export, core.train(export, "cause", dictionary=WHO, **QUICK)


@needs_shared
def test_every_rule_of_the_who_form_imports(who):
    odk, export, model = who
    sheets = read_sheets(WHO, SHEETS, 1 << 24)
    rules = [row[sheets["survey"][0].index("relevant")] for row in sheets["survey"][1:]]
    assert len([parse(rule) for rule in rules if rule]) == 423
    assert {f"/data/{each.path}" for each in read_form(WHO.name, sheets).fields} == {
        path for name, path in odk.paths.items() if name != "instanceID"
    }
    assert prepare(export, "cause", WHO).problems == ()
    assert len(model.questions) > 400
    assert not [question.wording for question in model.questions if question.wording.startswith(("(", "["))]


@needs_shared
def test_the_who_interview_offers_what_odk_shows(who):
    odk, _, model = who
    with WHO.with_name("who_va_2016_export.csv").open(encoding="utf-8") as file:
        mocks = [{name.rpartition("-")[2]: cell for name, cell in row.items()} for row in csv.DictReader(file)]
    for mock in mocks:
        dates = {name: "" for name in odk.paths if name != "instanceID" and odk.type_of(name) == "date"}
        if mock["ageInDays"]:
            dates |= {"Id10021": "0", "Id10023_a": mock["ageInDays"]}
        assert_offers_what_odk_shows(model, odk.filled_in(mock | dates))
    for held in odk.submissions(4, seed=1, Id10013="yes"):
        assert_offers_what_odk_shows(model, held)
