from dataclasses import replace

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from core.consultation.advice import advise
from core.consultation.explanation import for_and_against
from core.facts import Facts
from core.interview.stopping import Phase
from core.support.phrases import bits, percent
from desktop_app.clinician import background
from desktop_app.support.theme import DARK, theme
from tests.builders import choice, random_model
from tests.consultations import signed
from tests.desktop_app.clinic import TEMPERATURE, painted_lengths, pixels, table, ward_model

MANY = tuple(f"Disease {number}" for number in range(30))


def test_for_and_against_follows_the_bar_that_is_clicked(launch):
    clinic = launch(ward_model())
    clinic.give(cough="yes", rash="severe", ache="no")
    interview = clinic.consultation.interview
    for name in reversed(interview.posterior):
        clinic.click_bar(clinic.screen.diagnoses.chart, name)
        balance, rows = for_and_against(interview, name), {row[1]: row for row in table(clinic.details.reasons)}
        assert (clinic.details.diagnosis.text(), len(rows)) == (name, 3)
        for sign, reasons in (("+", balance.supporting), ("−", balance.opposing)):
            for reason in reasons:
                row = rows[reason.wording]
                assert (row[0][0], row[2], row[3]) == (sign, reason.answer, percent(reason.frequency))
                assert row[0].endswith("*") == reason.rests_on_context
        assert clinic.details.footnote.isVisible() == any(row[0].endswith("*") for row in rows.values())


def test_ruling_one_diagnosis_in_or_out(launch):
    model = ward_model(names=MANY)
    clinic = launch(model)
    clinic.click_bar(clinic.screen.diagnoses.chart, clinic.screen.diagnoses.chart.rows[-1].label)
    assert len(table(clinic.sheet.rows)) == 30
    clinic.type("27")
    clinic.click(clinic.sheet.rule)
    ranking = model.interview().focusing_on("Disease 27").ranking
    assert [(row.key, row.value) for row in clinic.screen.ranking.chart.rows] == [(q, bits(x)) for q, x in ranking]
    assert "Disease 27" in clinic.screen.ranking.heading.text()
    assert [row.label for row in clinic.screen.diagnoses.chart.rows if row.marked] == ["Disease 27"]
    clinic.click(clinic.screen.ranking.stop_focus)
    assert clinic.consultation.interview.focus is None


def test_the_history_chart_draws_each_step(launch):
    model = ward_model()
    clinic = launch(model)
    clinic.give(cough="yes", rash="mild")
    clinic.press("Ctrl+3")
    steps = [model.interview(answers).posterior for answers in ({}, {"cough": "yes"}, clinic.answers)]
    lines = clinic.details.history.figure.axes[0].lines
    for name, line in zip(steps[-1], lines, strict=True):
        assert line.get_ydata() == pytest.approx([step[name] for step in steps], rel=1e-5)


def test_each_state_looks_different_and_the_clinician_can_go_on(launch):
    clinic = launch(signed())
    panel, chart, seen = clinic.screen.diagnoses.advice, clinic.screen.diagnoses.chart, {}

    def look():
        clinic.settle()
        advice = advise(clinic.consultation.interview)
        assert (panel.headline.text(), panel.warning.text()) == (advice.headline, advice.warning)
        assert panel.reason.text() == f"{advice.reason} {advice.track_record}".strip()
        assert ">99%" not in chart.accessibleDescription() or advice.phase is Phase.CONFIRMED
        seen[advice.phase] = panel.property("role"), pixels(panel.sign).tobytes()

    look()
    clinic.give(s00="yes")
    look()
    assert (chart.rows[0].value, *chart.rows[0].tags) == ("leads", "unconfirmed")
    clinic.consultation.put_off(*(question_id for question_id, _ in clinic.consultation.interview.ranking))
    look()
    clinic.consultation.undo()
    clinic.give(s01="yes", s02="yes", s03="yes", s04="yes", s10="no", s20="no", s30="no")
    look()
    clinic.give(s11="yes", s21="yes", s31="yes", s12="yes")
    look()
    assert set(seen) == {Phase.NARROWING, Phase.CONFIRMING, Phase.WAITING, Phase.CONFIRMED, Phase.FITS_NOTHING}
    assert [len(set(looks)) for looks in zip(*seen.values(), strict=True)] == [5, 5]
    clinic.click(panel.check)
    assert clinic.card.question.id == advise(clinic.consultation.interview).oddest


def test_no_list_or_chart_shows_an_unconfirmed_leader_as_near_certain(launch):
    clinic = launch(signed())
    clinic.give(s00="yes")
    clinic.press("Ctrl+3")
    assert max(max(line.get_ydata()) for line in clinic.details.history.figure.axes[0].lines) == 0.85
    texts = [clinic.details.history.accessibleDescription()]
    for keys in ("Ctrl+D", "Ctrl+E"):
        clinic.press(keys)
        texts += [str([row[2:] for row in table(clinic.sheet.rows)])]
        clinic.press("Esc")
    assert all("leads" in text and "99%" not in text for text in texts)


def test_a_cant_miss_leader_is_urgent_in_red(launch):
    model = signed()
    ebola = replace(
        model.diagnoses[0], miss_cost=50, note="Call the duty consultant at once. " * 6 + "Isolate the patient."
    )
    clinic = launch(replace(model, diagnoses=(ebola, *model.diagnoses[1:])))
    clinic.give(s00="yes")
    panel = clinic.screen.diagnoses.advice
    assert (panel.urgent.isVisible(), panel.property("role")) == (True, "notice-error")
    assert panel.urgent.text().endswith("Isolate the patient.")
    assert panel.words.verticalScrollBar().maximum() == 0


def test_old_advice_does_not_outlive_a_fault(launch, qtbot, monkeypatch):
    clinic = launch(ward_model())
    monkeypatch.setattr(background, "advise", lambda interview: 1 / 0)
    with qtbot.captureExceptions():
        clinic.type("1")
    assert clinic.screen.diagnoses.advice.headline.text() == "No advice"
    assert len(clinic.consultation.store.find()) == 1


def test_a_cant_miss_diagnosis_stays_in_view_in_red_and_in_words(launch):
    model = ward_model(names=MANY)
    rarest = list(model.interview().posterior)[-1]
    model = replace(
        model, diagnoses=tuple(replace(d, miss_cost=500 if d.name == rarest else 1) for d in model.diagnoses)
    )
    chart = launch(model).screen.diagnoses.chart
    assert [(row.label, *row.tags) for row in chart.rows if row.alarming] == [(rarest, "can't miss")]
    assert (pixels(chart) == int(theme().palette.danger[1:], 16)).any()


def test_local_prevalence_is_typed_down_its_column(launch):
    clinic = launch(ward_model())
    clinic.choose("Local prevalence…")
    for count in ("10", "30", "60"):
        clinic.type(count)
        clinic.press("Return")
    clinic.press("Return")
    assert clinic.consultation.interview.prevalence == pytest.approx({"Flu": 0.1, "Cold": 0.3, "Measles": 0.6})


def test_local_prevalence_is_used_shown_and_remembered(launch):
    clinic = launch(ward_model())
    assert not clinic.screen.diagnoses.prevalence.isVisible()
    clinic.choose("Local prevalence…")
    sheet = clinic.sheet
    sheet.table.setCurrentCell(0, 0)
    for place, text in enumerate(("10%", "many", "60")):
        sheet.table.item(place, 2).setText(text)
    clinic.click(sheet.use)
    assert "Cold" in sheet.notice.text()
    sheet.table.item(1, 2).setText("30,0")
    clinic.click(sheet.use)
    clinic.window.close()
    clinic = launch()
    assert {row.label: row.value for row in clinic.screen.diagnoses.chart.rows} == {
        "Measles": "60%",
        "Cold": "30%",
        "Flu": "10%",
    }
    clinic.click(clinic.screen.diagnoses.prevalence)
    clinic.click(clinic.sheet.restore)
    assert clinic.consultation.interview.prevalence is None


def test_text_stays_text(launch):
    odd = ("<b>x</b>", "a & b", "$5-$10", "_other", "咳嗽", r"$\frac$")
    model = random_model([choice("q", *odd, wording="<b>x</b> & $y$", help="<i>z</i>")], (1,) * 6, names=odd)
    clinic = launch(replace(model, facts=Facts("<h1>a & b</h1>", limits="<img src=x>")))
    clinic.window.resize(1280, 900)  # room for six bars in any font
    clinic.settle()
    assert [each.label for each in clinic.card.buttons.buttons] == list(odd)
    assert all(each.shortcut().isEmpty() for each in clinic.card.buttons.buttons)
    assert {label.text for label in clinic.screen.diagnoses.chart.text.labels} >= set(odd)
    clinic.type("1")
    clinic.press("Ctrl+3")
    clinic.details.history.draw()
    clinic.choose("About this model")
    assert all(text in clinic.sheet.page.toPlainText() for text in (*odd, "<h1>a & b</h1>", "<img src=x>"))
    assert {label.textFormat().name for label in clinic.window.findChildren(QLabel)} == {"PlainText"}
    assert not [
        w.toolTip() for w in clinic.window.findChildren(QWidget) if "<b>" in w.toolTip() or "<h1>" in w.toolTip()
    ]


def test_the_charts_follow_the_theme(launch):
    clinic = launch(ward_model())
    clinic.choose("Dark")
    chart = clinic.screen.diagnoses.chart
    assert pixels(chart)[-1, 0] == int(DARK.card[1:], 16)
    assert painted_lengths(chart) == pytest.approx([row.length for row in chart.rows], abs=0.025)


def test_tab_reaches_every_control_and_each_has_a_name(launch):
    clinic = launch(ward_model(TEMPERATURE))
    clinic.give(cough="yes")
    clinic.consultation.pick("rash")
    reached = []
    while (focus := QApplication.focusWidget()) not in reached:
        reached.append(focus)
        clinic.press("Tab")
    page = clinic.window.centralWidget()
    buttons = [each for each in page.findChildren(QAbstractButton) if each.isVisible() and each.text()]
    assert set(reached) >= {
        *buttons,
        clinic.screen.ranking.chart,
        clinic.screen.diagnoses.chart,
        clinic.details.reasons,
    }
    assert reached[1:4] == clinic.card.buttons.buttons
    assert all(each.accessibleName() or each.text() for each in reached)


def test_a_large_window_gets_larger_type_and_gives_it_back(launch):
    clinic = launch(ward_model())

    def sizes(width, height):
        clinic.window.resize(width, height)
        clinic.settle()
        chart = clinic.screen.diagnoses.chart
        assert painted_lengths(chart) == pytest.approx([row.length for row in chart.rows], abs=0.025)
        return clinic.card.wording.font().pointSizeF(), chart.font().pointSizeF(), clinic.card.buttons.height()

    usual = sizes(1280, 690)
    assert all(large > 1.3 * small for large, small in zip(sizes(2560, 1400), usual, strict=True))
    assert sizes(1280, 690) == usual
