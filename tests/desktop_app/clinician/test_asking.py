import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import core
from core.consultation.prompts import Kind
from core.support.phrases import bits, percent
from desktop_app.clinician.cards.keys import keys_for
from resources.examples import EXAMPLES
from tests.builders import choice
from tests.desktop_app.clinic import LEFT, TEMPERATURE, painted_lengths, table, ward_model

FIRST_TEMPERATURE = replace(TEMPERATURE, ask_first=True)


def check_charts(clinic, expected, before):
    diagnoses, ranking = clinic.screen.diagnoses.chart, clinic.screen.ranking.chart
    named, most = [row for row in diagnoses.rows if row.key], 1 if expected.advice.verdict == "confident" else 0.85
    assert named[0].label == next(iter(expected.posterior))
    assert [row.length for row in named] == pytest.approx([min(most, expected.posterior[row.label]) for row in named])
    assert named[0].before == pytest.approx(min(most, before.posterior[named[0].label]))
    written = {label.text for label in diagnoses.text.labels}
    assert written >= {row.label for row in named} | {"leads" if row.striped else percent(row.length) for row in named}
    assert [row.striped for row in named] == [expected.posterior[row.label] > most for row in named]
    merits = dict(expected.ranking)
    assert [row.key for row in ranking.rows] == [each for each in merits if each in {row.key for row in ranking.rows}]
    assert [(row.key, row.value) for row in ranking.rows[:1]] == [(q, bits(x)) for q, x in expected.ranking[:1]]
    assert [row.value for row in ranking.rows] == [bits(merits[row.key]) for row in ranking.rows]
    for chart in filter(QWidget.isVisible, (diagnoses, ranking)):
        assert painted_lengths(chart) == pytest.approx([row.length for row in chart.rows], abs=0.045)
        assert all(row.label in chart.accessibleDescription() for row in chart.rows)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_whole_interview_by_keyboard(launch, example):
    model, clinic = core.load(example.model), launch(example.model, opening=True)
    with example.table.open(encoding="utf-8", newline="") as file:
        row = next(csv.DictReader(file))
    places = [each.geometry() for each in (clinic.details, clinic.screen.diagnoses.chart)]
    while clinic.kind is not Kind.NOTHING:
        assert clinic.keys < 200, (clinic.kind, clinic.card.search.text(), clinic.answers)
        before = clinic.answers
        clinic.answer_from(row)
        if clinic.answers != before:
            expected = replace(model.interview(clinic.answers), put_off=clinic.consultation.interview.put_off)
            check_charts(clinic, expected, model.interview(before))
        assert places == [each.geometry() for each in (clinic.details, clinic.screen.diagnoses.chart)]
    expected = model.interview({question.id: row[question.id] or None for question in model.questions})
    assert (clinic.consultation.interview.codes == expected.codes).all()
    assert clinic.card.wording.text() == "Nothing is left to ask"


def test_dont_know_changes_nothing_and_is_not_asked_again(launch):
    clinic = launch(ward_model())
    first, start = clinic.card.question.id, clinic.consultation.interview.posterior
    clinic.type("0")
    assert clinic.answers == {first: None}
    assert clinic.consultation.interview.posterior == pytest.approx(start)
    assert first not in [row.key for row in clinic.screen.ranking.chart.rows]


def test_undo_and_redo(launch):
    model = ward_model()
    clinic = launch(model)
    clinic.type("1")
    one, second = clinic.answers, clinic.card.question.id
    clinic.type("2")
    two = clinic.answers
    clinic.press("Ctrl+Z")
    assert (clinic.answers, clinic.card.question.id) == (one, second)
    check_charts(clinic, model.interview(one), model.interview())
    clinic.choose("Redo")
    assert clinic.answers == two
    clinic.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert clinic.answers == {}


def test_a_held_key_answers_once_and_does_not_spill_into_a_number(launch):
    clinic = launch(ward_model(choice("a", ask_first=True), choice("b", ask_first=True), FIRST_TEMPERATURE))
    clinic.type("1")
    clinic.hold(Qt.Key.Key_1, "1")
    assert clinic.answers == {"a": "no"}
    clinic.type("1")
    clinic.hold(Qt.Key.Key_1, "1")
    assert clinic.card.number.field.text() == ""


def test_a_repeat_that_the_system_did_not_mark_answers_nothing(launch):
    clinic = launch(ward_model())
    for kind, time in (
        ("KeyPress", 1000),
        ("KeyRelease", 1600),
        ("KeyPress", 1600),
        ("KeyRelease", 1620),
        ("KeyPress", 1700),
    ):
        event = QKeyEvent(QEvent.Type[kind], Qt.Key.Key_1, Qt.KeyboardModifier.NoModifier, "1")
        event.setTimestamp(time)
        clinic.card.typing.forget()  # which would take these keys for a number
        QApplication.sendEvent(clinic.window.windowHandle(), event)
    assert len(clinic.answers) == 2


def test_a_double_click_answers_once(launch):
    clinic = launch(ward_model())
    button = clinic.card.buttons.buttons[0]
    QTest.mouseDClick(clinic.window.windowHandle(), LEFT, pos=button.mapTo(clinic.window, button.rect().center()))
    clinic.settle()
    assert len(clinic.answers) == 1


@pytest.mark.parametrize("keys", [("/", "R", "Return"), ("Ctrl+E", "Esc")])
def test_a_click_just_after_a_list_or_dialog_closes_answers_nothing(launch, monkeypatch, keys):
    monkeypatch.setattr(QApplication, "doubleClickInterval", lambda: 60_000)
    clinic = launch(ward_model())
    clinic.press(*keys)
    button = clinic.card.buttons.buttons[0]
    QTest.mouseClick(clinic.window.windowHandle(), LEFT, pos=button.mapTo(clinic.window, button.rect().center()))
    assert clinic.answers == {}


@pytest.mark.parametrize(
    ("labels", "keys"),
    [(["no", "yes"], "12"), (["0", "1", "2"], "012"), (["2", "4", "10"], "ABC"), (["1 day", "2 days", "more"], "123")],
)
def test_a_number_key_never_gives_another_number(labels, keys):
    assert keys_for(labels) == list(keys)


def test_zero_gives_the_answer_zero_where_there_is_one(launch):
    clinic = launch(ward_model(*(choice(name, "0", "1", ask_first=True) for name in "ab")))
    clinic.type("0?")
    assert clinic.answers == {"a": "0", "b": None}


def test_a_number_is_typed_with_a_comma_beside_its_unit(launch):
    clinic = launch(ward_model(FIRST_TEMPERATURE))
    assert clinic.card.number.unit.text() == "°C"
    clinic.press("Return")
    clinic.type("hot")
    clinic.press("Return")
    assert (clinic.card.number.notice.kind, clinic.answers) == ("error", {})
    clinic.type("38,5")
    clinic.press("Return")
    assert clinic.consultation.interview.replies["temp"].value == 38.5


def test_a_far_number_counts_only_once_confirmed(launch):
    clinic = launch(ward_model(FIRST_TEMPERATURE))
    clinic.type("98.6")
    clinic.press("Return", "Return")
    assert "far outside" in clinic.card.number.notice.text()
    assert clinic.answers == {}
    clinic.press("Tab", "Return")
    assert clinic.answers == {"temp": "98.6"}


def test_undo_works_from_an_empty_number_field(launch):
    clinic = launch(ward_model(choice("a", ask_first=True), FIRST_TEMPERATURE))
    clinic.type("1")
    assert clinic.card.number.field.hasFocus()
    clinic.press("Ctrl+Z")
    assert clinic.answers == {}


def test_one_of_many_answers_by_typing_or_clicking(launch):
    sites = [f"{part} {side}" for part in ("Knée", "Hip", "Ear", "Eye") for side in ("left", "right", "both")]
    scale = [str(number) for number in range(10, -1, -1)]
    many = [choice(name, *labels, ask_first=True) for name, labels in (("a", sites), ("b", scale), ("c", sites))]
    clinic = launch(ward_model(*many))
    clinic.press("Return")
    assert clinic.answers == {}
    clinic.type("knee")
    clinic.press("Down", "Return")
    clinic.type("1")
    clinic.press("Return")
    clinic.click_row(clinic.card.many.tiles, 3)
    assert clinic.answers == {"a": "Knée right", "b": "1", "c": "Hip left"}


def test_any_question_can_be_picked_from_the_ranking(launch):
    clinic = launch(ward_model())
    chart, recommended = clinic.screen.ranking.chart, clinic.card.question.id
    clinic.click_bar(chart, chart.rows[2].label)
    assert clinic.card.question.id == chart.rows[2].key
    clinic.press("Esc")
    assert clinic.card.question.id == recommended
    chart.setFocus()
    clinic.press("Down", "Return")
    assert clinic.card.question.id == chart.rows[1].key
    clinic.press("Ctrl+K")
    clinic.type("sore")
    clinic.press("Return")
    clinic.type("2")
    assert clinic.answers == {"throat": "yes"}


def test_volunteered_findings(launch):
    clinic = launch(ward_model(TEMPERATURE))
    clinic.type("/RASH sev")
    clinic.press("Return")
    assert (clinic.answers, clinic.card.search.text()) == ({"rash": "severe"}, "")
    clinic.type("/zzz")
    clinic.press("Return", "Esc")
    clinic.press("Ctrl+F")
    clinic.type("temperature")
    clinic.press("Return")
    clinic.type("39")
    clinic.press("Return")
    assert clinic.answers == {"rash": "severe", "temp": "39"}


def test_changing_a_parent_sets_its_follow_up_aside_until_undo(launch):
    clinic = launch(ward_model())
    assert "sputum" not in [row.key for row in clinic.screen.ranking.chart.rows]
    clinic.give(cough="yes", sputum="yes")
    posterior = clinic.consultation.interview.posterior
    clinic.press("Ctrl+2")
    clinic.click_row(clinic.details.answers, 1)
    assert [each.given for each in clinic.card.buttons.buttons] == [False, True]
    clinic.type("1")
    assert table(clinic.details.answers) == [["Sputum", "Set aside", "Change"], ["Cough", "no", "Change"]]
    clinic.press("Ctrl+Z")
    assert table(clinic.details.answers)[0] == ["Sputum", "yes", "Change"]
    assert clinic.consultation.interview.posterior == posterior
    clinic.click(clinic.card.remove)
    assert clinic.answers == {"sputum": "yes"}


def test_a_question_put_off_comes_last(launch):
    clinic = launch(ward_model(FIRST_TEMPERATURE))
    clinic.type("l")
    assert table(clinic.details.answers)[0][::2] == ["Température", "Answer"]
    clinic.press("Ctrl+K")
    assert table(clinic.sheet.rows)[-1][:2] == ["Température", "later"]


def test_ignoring_costs_lasts_into_the_next_case(launch):
    clinic = launch(ward_model())
    assert clinic.screen.ranking.unit.text() == "bits per cost"
    clinic.choose("Information")
    clinic.type("1")
    clinic.press("Ctrl+N")
    expected = clinic.consultation.model.interview().ranking_per_cost(False).ranking
    assert [(row.key, row.value) for row in clinic.screen.ranking.chart.rows] == [(q, bits(x)) for q, x in expected]
    assert clinic.screen.ranking.unit.text() == "bits"


def test_why_this_question(launch):
    model = ward_model()
    clinic = launch(model)
    question = clinic.card.question
    clinic.click(clinic.card.why)
    for answer, row in zip(question.answers, table(clinic.sheet.rows), strict=True):
        after = model.interview({question.id: answer.code}).posterior
        assert [row[0], *row[2:]] == [
            answer.label,
            *(percent(each) if each <= 0.85 else "leads" for each in after.values()),
        ]


def test_numbers_in_words_have_their_own_digits_as_keys():
    assert keys_for(["None", "One", "Two", "Three"]) == ["0", "1", "2", "3"]
    assert keys_for(["None", "Mild", "Severe"]) == ["1", "2", "3"]
