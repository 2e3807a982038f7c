"""The opening, tick lists, tests, and languages."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from core.consultation.prompts import Kind
from core.facts import Facts
from core.question import Answer, Question, Scale, Translation
from tests.builders import choice
from tests.consultations import planted
from tests.desktop_app.clinic import painted_lengths, table, ward_model

AGE = Question("age", "Age", scale=Scale("years", cuts=(40.0,), seen=(1.0, 90.0)), ask_first=True)
SEX = choice("sex", "female", "male", wording="Sex", ask_first=True)
SIGNS = ("Cough", "Fever", "Headache", "Nausea", "Wheeze", "Myalgia", "Chills", "Jaundice", "Pallor")


def sheet_model(wording="{}", **fields):
    """Each sign is rare, and likelier in one diagnosis."""
    questions = [choice(sign.lower(), wording=wording.format(sign), **fields) for sign in SIGNS]
    chances = {each.id: [0.4 if at % 3 == d else 0.05 for d in range(3)] for at, each in enumerate(questions)}
    return replace(planted(questions, ("Flu", "Cold", "Malaria"), chances), facts=Facts("Sheet"))


def panel_model():
    """The bedside tells a little, and the panel nearly all."""
    results = [
        Question(name, name.upper(), scale=Scale("mU/L", cuts=(4.0,), seen=(0.1, 20.0)), cost=10, test="Thyroid panel")
        for name in ("tsh", "t3", "t4")
    ]
    antibodies = choice("tpo", wording="Antibodies", cost=10, test="Thyroid panel")
    chances = {"tired": (0.8, 0.55), "tsh": (0.95, 0.05), "t3": (0.1, 0.9), "t4": (0.1, 0.9), "tpo": (0.7, 0.1)}
    model = planted([choice("tired", wording="Tired"), *results, antibodies], ("Hypothyroid", "Normal"), chances)
    return replace(model, facts=Facts("Thyroid"))


def listed(clinic):
    return [question.id for question in clinic.card.ticks.questions]


def test_a_case_opens_with_the_complaint_and_what_is_always_known(launch):
    clinic = launch(ward_model(AGE, SEX), opening=True)
    assert clinic.card.heading_above.text() == "What brought the patient?"
    assert [each.question.id for each in clinic.card.form.rows] == ["age", "sex"]
    clinic.type("cough, no headache\n45\n2")
    assert clinic.answers == {"cough": "yes", "ache": "no"}
    clinic.type("\n")
    assert clinic.answers == {"cough": "yes", "ache": "no", "age": "45", "sex": "male"}
    clinic.press("Ctrl+Z")
    assert (clinic.answers, clinic.card.form.rows[0].field.text()) == ({"cough": "yes", "ache": "no"}, "45")


def test_one_line_can_fill_the_opening_and_what_needs_a_grade_is_asked_next(launch):
    clinic = launch(ward_model(AGE, SEX), opening=True)
    clinic.type("rash, age 45, female\n")
    assert (clinic.answers, clinic.card.question.id) == ({"age": "45", "sex": "female"}, "rash")


def test_what_is_left_blank_at_the_opening_is_not_asked_again(launch):
    clinic = launch(ward_model(AGE, SEX), opening=True)
    clinic.fill(sex="female")
    assert clinic.answers == {"age": None, "sex": "female"}


def test_a_doubtful_number_holds_the_form_back(launch):
    clinic = launch(ward_model(SEX, AGE), opening=True)
    clinic.type("\n1455\n\n")
    assert (clinic.answers, "far outside" in clinic.card.form.rows[1].problem.text()) == ({}, True)
    clinic.press("Tab", "Return", "Return")
    assert clinic.answers == {"sex": "female", "age": "455"}


def test_a_doubtful_number_in_the_search_is_put_to_the_clinician(launch):
    clinic = launch(ward_model(replace(AGE, ask_first=False)))
    clinic.type("/age 455\n")
    assert (clinic.answers, "far outside" in clinic.card.number.notice.text()) == ({}, True)


def test_words_that_name_no_finding_stay_in_the_box(launch):
    clinic = launch(ward_model())
    clinic.type("/hiccups, cough")
    assert clinic.card.search.suggestions.lines == ["This model has no such finding: “hiccups”", "Cough — yes"]
    clinic.type("\n")
    assert (clinic.answers, clinic.card.search.text()) == ({"cough": "yes"}, "hiccups")


@pytest.mark.parametrize("key", ["\n", "n"])
def test_none_of_these_is_one_key_and_one_undo(launch, key):
    clinic = launch(sheet_model())
    shown = listed(clinic)
    assert (len(shown), clinic.card.confirm.label) == (7, "None of these")
    clinic.type(key)
    assert (clinic.answers, clinic.card.last.text()) == (dict.fromkeys(shown, "no"), "None of those 7")
    assert all(f"{each.title()} — no" in clinic.card.last.toolTip() for each in shown)
    clinic.press("Ctrl+Z")
    assert (clinic.answers, listed(clinic)) == ({}, shown)


@pytest.mark.parametrize("by_mouse", [False, True])
def test_nothing_is_no_until_the_list_is_confirmed(launch, by_mouse):
    clinic = launch(sheet_model())
    shown, ticks = listed(clinic), clinic.card.ticks
    if by_mouse:
        for each in (ticks.rows[1], ticks.unknowns[3], ticks.rows[4], ticks.rows[4]):
            clinic.click(each)
    else:
        clinic.type("244555")
    assert (clinic.answers, clinic.consultation.store.find()) == ({}, [])
    clinic.click(clinic.card.confirm) if by_mouse else clinic.type("\n")
    assert clinic.answers == dict.fromkeys(shown, "no") | {shown[1]: "yes", shown[3]: None}


def test_undo_brings_a_list_back_with_its_ticks(launch):
    clinic = launch(sheet_model())
    shown = listed(clinic)
    clinic.type("2\n")
    clinic.press("Ctrl+Z")
    assert (clinic.answers, [each.id for each in clinic.card.ticks.marked]) == ({}, shown[1:2])


def test_an_earlier_word_that_may_be_misspelt_is_chosen_next(launch):
    clinic = launch(sheet_model())
    clinic.type("/cuogh, fever\n")
    assert (clinic.answers, clinic.card.search.text()) == ({"fever": "yes"}, "cuogh")


def test_the_rest_of_a_list_can_be_unknown(launch):
    clinic = launch(sheet_model())
    shown = listed(clinic)
    clinic.type("10")
    assert clinic.answers == dict.fromkeys(shown) | {shown[0]: "yes"}


def test_a_finding_that_is_not_in_view_does_not_become_no(launch):
    clinic = launch(sheet_model("{} " + "with a long explanation of what is meant " * 3))
    shown, ticks = listed(clinic), clinic.card.ticks
    assert 1 < len(shown) < 7
    assert all(ticks.rect().contains(row.geometry()) and row.isVisible() for row in ticks.rows[: len(shown)])
    clinic.type("\n")
    assert list(clinic.answers) == shown


def test_a_ticked_finding_with_grades_is_asked_for_its_grade(launch):
    questions = [choice(sign, "none", "mild", "severe") for sign in SIGNS[:3]]
    chances = {each.id: [(0.9, 0.05, 0.05), (0.6, 0.2, 0.2)] for each in questions}
    clinic = launch(planted(questions, ("A", "B"), chances))
    first, *others = listed(clinic)
    clinic.type("1\n")
    assert clinic.card.place.text() == "You ticked this: how much?"
    clinic.type(f"/no {others[0]}\n")
    clinic.type("3")
    assert clinic.answers == dict.fromkeys(others, "none") | {first: "severe"}


def test_the_options_of_one_column_share_their_heading(launch):
    model = sheet_model("Where does it hurt: {}", option_of=("pain", "x"))
    clinic = launch(model)
    assert clinic.card.heading_below.text() == "Where does it hurt"
    assert {row.label for row in clinic.card.ticks.rows} <= set(SIGNS)


def test_a_test_is_proposed_ordered_and_entered_on_one_form(launch):
    clinic = launch(panel_model())
    clinic.type("y")
    assert (clinic.kind, clinic.card.wording.text()) == (Kind.PROPOSAL, "Thyroid panel")
    assert all(name in clinic.card.help.text() for name in ("Hypothyroid", "Normal"))
    assert [row.label for row in clinic.screen.ranking.chart.rows] == ["Thyroid panel"]
    clinic.type("1")
    assert (clinic.kind, clinic.screen.diagnoses.advice.headline.text()) == (Kind.WAIT, "Waiting for a result")
    assert table(clinic.details.answers)[0][:2] == ["Thyroid panel", "Ordered"]
    clinic.press("Ctrl+T")
    clinic.fill(tsh="9", t3="1", tpo="yes")
    assert clinic.answers == {"tired": "yes", "tsh": "9", "t3": "1", "tpo": "yes"}
    assert clinic.consultation.interview.put_off == {"t4"}
    clinic.press("Ctrl+Z")
    assert (clinic.answers, len(clinic.consultation.interview.put_off)) == ({"tired": "yes"}, 4)


def test_a_test_ordered_early_can_be_entered_at_any_time(launch):
    clinic = launch(panel_model())
    clinic.click_bar(clinic.screen.ranking.chart, "Thyroid panel")
    clinic.type("1")
    assert clinic.card.question.id == "tired"
    clinic.click(clinic.card.results)
    clinic.type("9\n")
    clinic.click(clinic.card.dont_know)
    clinic.type("\n")
    assert clinic.answers == {"tsh": "9", "t3": None, "t4": None, "tpo": None}


def test_results_without_an_order_leave_the_blanks_awaited(launch):
    clinic = launch(panel_model())
    clinic.type("y2")
    clinic.fill(tsh="9")
    assert (clinic.answers["tsh"], clinic.consultation.interview.put_off) == ("9", {"t3", "t4", "tpo"})


def test_one_key_marks_the_rest_of_a_report_as_absent(launch):
    clinic = launch(sheet_model(test="Biopsy"))
    clinic.type("2ny?r")
    assert clinic.answers == {}
    clinic.type("\n")
    assert clinic.answers == dict.fromkeys(map(str.lower, SIGNS), "no") | {"fever": "yes", "headache": None}


def test_no_test_is_urged_once_the_leader_is_confirmed(launch):
    questions = [choice("tired"), choice("cold"), choice("tpo", cost=10, test="Thyroid panel")]
    clinic = launch(
        planted(questions, ("Hypothyroid", "Normal"), dict.fromkeys(("tired", "cold", "tpo"), (0.95, 0.05)))
    )
    clinic.give(tired="yes", cold="yes")
    assert clinic.card.wording.text() == "No test is needed"
    clinic.type("1")
    assert not clinic.consultation.interview.put_off
    assert "Finish" in clinic.sheet.windowTitle()


def test_a_tick_survives_typing_another_finding(launch):
    clinic = launch(sheet_model())
    ticked, typed = listed(clinic)[:2]
    clinic.type(f"1/{typed}\n")
    clinic.type("\n")
    assert (clinic.answers[ticked], clinic.answers[typed]) == ("yes", "yes")


def test_a_stray_word_does_not_fill_a_form_with_none(launch):
    clinic = launch(sheet_model(test="Smear"))
    clinic.type("2")
    assert clinic.kind is Kind.RESULTS
    clinic.type("redness", pause=0.1)
    assert clinic.consultation.draft == {}


def test_enter_settles_no_tie_unseen(launch):
    questions = [choice("own", wording="Asthma of the patient"), choice("family", wording="Asthma in the family")]
    clinic = launch(planted(questions, ("Flu", "Cold"), {"own": (0.9, 0.6), "family": (0.7, 0.6)}))
    clinic.type("/asthma\n")
    assert clinic.answers == {}
    clinic.type("\n")
    assert list(clinic.answers.values()) == ["yes"]


def test_the_complaint_is_also_the_answer_to_its_own_column(launch):
    reasons = ["cough", *(f"reason {number}" for number in range(11))]
    clinic = launch(ward_model(choice("complaint", *reasons, ask_first=True)), opening=True)
    clinic.type("cough\n")
    assert clinic.answers == {"complaint": "cough", "cough": "yes"}
    clinic.press("Ctrl+Z")
    clinic.type("\nreason")
    clinic.press("Down", "Return")
    assert clinic.answers == {"complaint": "reason 1"}


def test_why_a_list_is_asked(launch):
    clinic = launch(sheet_model())
    clinic.press("Ctrl+E")
    assert [row[0] for row in table(clinic.sheet.rows)] == [f"{each.title()} — yes" for each in listed(clinic)]


def translated(model, code, wordings, names, no, yes):
    answers = tuple(Answer(text, text, translations=((code, label),)) for text, label in (("no", no), ("yes", yes)))
    questions = tuple(
        replace(question, answers=answers, translations=(Translation(code, wordings.get(question.id, "")),))
        for question in model.questions
    )
    diagnoses = tuple(replace(d, translations=((code, name),)) for d, name in zip(model.diagnoses, names, strict=True))
    return replace(model, questionnaire=type(model.questionnaire)(questions), diagnoses=diagnoses)


def test_switching_language_loses_nothing(launch):
    wordings = {"cough": "Toux", "fever": "Fièvre"}
    clinic = launch(translated(sheet_model(), "fr", wordings, ("Grippe", "Rhume", "Paludisme"), "Non", "Oui"))
    clinic.type("/pallor\n")
    shown, before = listed(clinic), clinic.consultation.interview.probabilities
    clinic.type("2")
    clinic.press("Ctrl+Shift+L")
    assert clinic.card.language.text() == "Français"
    assert (listed(clinic), [each.id for each in clinic.card.ticks.ticked]) == (shown, shown[1:2])
    rows = {row.label: row.length for row in clinic.screen.diagnoses.chart.rows}
    assert [rows[name] for name in ("Grippe", "Rhume", "Paludisme")] == pytest.approx(before)
    clinic.type("/toux, pas de fievre\n")
    assert clinic.answers == {"pallor": "yes", "cough": "yes", "fever": "no"}
    assert [row[:2] for row in table(clinic.details.answers)] == [["Fièvre", "Non"], ["Toux", "Oui"], ["Pallor", "Oui"]]
    clinic.press("Ctrl+Shift+L", "Ctrl+Z", "Ctrl+Z")
    assert clinic.answers == {}


def test_right_to_left_wording_turns_the_cards_and_the_charts(launch):
    wordings = {sign.lower(): f"هل يوجد سعال {at}؟" for at, sign in enumerate(SIGNS)}
    clinic = launch(translated(sheet_model(), "ar", wordings, ("إنفلونزا", "زكام", "ملاريا"), "لا", "نعم"))
    chart, ticks = clinic.screen.diagnoses.chart, clinic.card.ticks

    def starts_at_the_right():
        name = next(label for label in chart.text.labels if label.text == chart.rows[0].label)
        return name.x > chart.width() / 2, ticks.rows[0].x() > ticks.unknowns[0].x()

    assert starts_at_the_right() == (False, False)
    clinic.press("Ctrl+Shift+L")
    assert starts_at_the_right() == (True, True)
    assert painted_lengths(chart) == pytest.approx([row.length for row in chart.rows], abs=0.025)


@pytest.mark.parametrize("model", [sheet_model(), panel_model(), ward_model(AGE, SEX)])
def test_nothing_overlaps_on_a_small_screen(launch, model):
    """1366 x 768 at 150%, less the task bar and the title."""
    clinic = launch(model, opening=True)
    clinic.window.setFixedSize(911, 450)
    clinic.settle()
    for _ in range(5):
        cards = [
            each.geometry() for each in (clinic.card, clinic.screen.diagnoses, clinic.screen.ranking, clinic.details)
        ]
        assert not any(a.intersects(b) for at, a in enumerate(cards) for b in cards[:at])
        for card in (clinic.card, clinic.screen.diagnoses):
            parts = [w for kind in (QAbstractButton, QLabel, QLineEdit) for w in card.findChildren(kind)]
            areas = [w.visibleRegion().boundingRect().translated(w.mapTo(card, QPoint())) for w in parts]
            assert not any(a.intersects(b) for at, a in enumerate(areas) for b in areas[:at])
            assert clinic.screen.viewport().rect().contains(QRect(card.pos(), card.size()))
        for each in (clinic.card.confirm, clinic.card.dont_know, *clinic.card.buttons.buttons):
            assert each.isHidden() or each.visibleRegion().boundingRect().height() >= each.sizeHint().height()
        clinic.answer_from({"tired": "yes", "tsh": "5"})
