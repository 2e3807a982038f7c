"""Keys that answer, and typing that must not."""

import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from desktop_app.clinician.cards.keys import key_of
from tests.builders import choice
from tests.desktop_app.clinic import TEMPERATURE, ward_model
from tests.desktop_app.clinician.test_screens import listed, sheet_model

TYPING = 0.15


def asking(launch, *questions):
    clinic = launch(ward_model(*questions))
    clinic.consultation.answer_all({}, [question.id for question in questions])
    clinic.settle()
    return clinic


@pytest.mark.parametrize(
    ("typed", "second"),
    [
        *((typed, choice("b")) for typed in ("210\n", "11\n", "98.6\n", "yes\n", "nausea\n", "cough\n", "later\n")),
        ("210\n", choice("b", "low", "mid", "high")),
        ("238\n", TEMPERATURE),
    ],
)
def test_stray_typing_records_nothing(launch, typed, second):
    clinic = asking(launch, choice("a"), second)
    clinic.type(typed, TYPING)
    interview = clinic.consultation.interview
    assert (interview.answers, interview.put_off, clinic.consultation.can_redo) == ({}, frozenset(), False)
    assert (clinic.card.question.id, clinic.consultation.store.find()) == ("a", [])
    assert "nothing was recorded" in clinic.card.search.suggestions.lines[0]


def test_a_number_typed_slowly_is_taken_back_at_its_enter(launch):
    clinic = asking(launch, *(choice(name) for name in "abcde"))
    clinic.type("y")
    clinic.type("210\n", 1.0)
    assert clinic.answers == {"a": "yes"}


def test_a_word_typed_slowly_is_taken_back_too(launch):
    clinic = launch(sheet_model())
    clinic.type("no", 0.9)
    assert (clinic.answers, clinic.card.search.text()) == ({}, "no")


def test_stray_typing_can_go_on_as_a_search(launch):
    clinic = asking(launch, choice("a"))
    clinic.type("no cough\n\n", TYPING)
    assert clinic.answers == {"cough": "no"}


@pytest.mark.parametrize("typed", ["210\n", "145\n", "37.5\n", "nausea\n"])
def test_stray_typing_on_a_tick_list_records_nothing(launch, typed):
    clinic = launch(sheet_model())
    clinic.type(typed, TYPING)
    assert clinic.answers == {}


def test_a_double_enter_confirms_one_list(launch):
    clinic = launch(sheet_model())
    shown = listed(clinic)
    clinic.type("\n\n", TYPING)
    assert list(clinic.answers) == shown


def test_y_and_n_answer_whatever_the_order_and_the_codes(launch):
    clinic = asking(launch, choice("a"), choice("b", "Yes", "No"), choice("c", "0", "1"), choice("d"))
    clinic.type("yNY2")
    assert clinic.answers == {"a": "yes", "b": "No", "c": "1", "d": "yes"}


def test_quick_yes_and_no_stand_unless_they_start_a_word(launch):
    clinic = asking(launch, *(choice(name) for name in "abcdef"))
    clinic.type("nny", TYPING)
    clinic.type("nystagmus\n", TYPING)
    assert clinic.answers == {"a": "no", "b": "no", "c": "yes"}


def test_the_top_row_of_an_azerty_keyboard_answers(launch):
    clinic = asking(launch, *(choice(name, "low", "mid", "high") for name in "abcd"))
    clinic.type('&é"à')
    assert clinic.answers == {"a": "low", "b": "mid", "c": "high", "d": None}


@pytest.mark.skipif(sys.platform != "linux", reason="the codes are X11's")
@pytest.mark.parametrize(
    ("text", "code", "key"),
    [("é", 11, "2"), ("ě", 11, "2"), ("é", 19, "0"), ("'", 48, "'"), ("/", 16, "/"), ("٣", 12, "3"), ("7", 79, "7")],
)
def test_a_key_goes_by_its_place_on_the_keyboard(text, code, key):
    assert key_of(QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, code, 0, 0, text)) == key
