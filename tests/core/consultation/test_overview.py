import pytest

from core.consultation.overview import answer_lines, bars, model_title, prevalence_note, training_mix
from core.interview.state import Status
from tests.builders import numbered_questions, random_model
from tests.consultations import busy_case, signed, with_miss_costs

MODEL = random_model(numbered_questions([3] * 4), (2,) * 12)
ANSWERS = {"q0": "1", "q1": "2"}
ORDER = list(MODEL.interview(ANSWERS).posterior)


def test_the_leaders_and_the_rest_make_up_the_whole():
    before, after = MODEL.interview({"q0": "1"}), MODEL.interview(ANSWERS)
    *leaders, rest = found = bars(after, 4, before)
    assert [(bar.name, bar.probability) for bar in leaders] == list(after.posterior.items())[:3]
    assert [bar.before for bar in leaders] == [before.posterior[name] for name in ORDER[:3]]
    assert (rest.name, rest.others) == ("9 others", 9)
    assert [sum(bar.probability for bar in found), sum(bar.before for bar in found)] == pytest.approx([1, 1])
    assert [bar.name for bar in bars(after, 12)] == ORDER


def test_a_cant_miss_diagnosis_stays_in_view_until_its_expected_loss_is_small():
    rare, chance = ORDER[-1], MODEL.interview(ANSWERS).posterior[ORDER[-1]]
    grave, slight = (with_miss_costs(MODEL, **{rare: loss / chance}).interview(ANSWERS) for loss in (0.5, 0.05))
    assert [(bar.name, bar.cant_miss) for bar in bars(grave, 4)[:3]] == [
        (ORDER[0], False),
        (ORDER[1], False),
        (rare, True),
    ]
    assert rare not in [bar.name for bar in bars(slight, 4)]


def test_more_dangers_than_bars_are_counted_in_the_last():
    found = bars(with_miss_costs(MODEL, **dict.fromkeys(ORDER[-5:], 1e6)).interview(ANSWERS), 5)
    assert [bar.name for bar in found] == [*ORDER[:2], *ORDER[-5:-3], "8 others, 3 not ruled out"]
    assert found[-1].cant_miss


def test_under_an_unconfirmed_leader_the_rest_stays_open():
    leader, _, rest = bars(signed().interview({"s00": "yes"}), 3)
    assert (leader.figure, rest.name, rest.figure) == ("leads", "Something else, or 2 others", "open")


def test_the_diagnosis_in_focus_stays_in_view():
    assert bars(MODEL.interview(ANSWERS).focusing_on(ORDER[-1]), 3)[1].name == ORDER[-1]


def test_every_kind_of_answer_reads_differently():
    assert [(line.wording, line.answer, line.status) for line in answer_lines(busy_case().interview)] == [
        ("咳嗽", "No", Status.ANSWERED),
        ("Sputum", "Yes (set aside: does not apply)", Status.DOES_NOT_APPLY),
        ("Temperature", "38.5 °C", Status.ANSWERED),
        ("Fièvre?", "Don't know", Status.DONT_KNOW),
        ("Itching", "Severe", Status.ANSWERED),
        ("C-reactive protein", "<5 mg/L", Status.ANSWERED),
        ("xray", "Put off until later", Status.PUT_OFF),
    ]


def test_local_prevalence_is_named_whenever_it_is_used():
    interview = busy_case().interview
    assert "Flu 50%, Pneumonia 30%" in prevalence_note(interview)
    assert prevalence_note(interview.with_prevalence(None)) == ""
    assert training_mix(MODEL) == pytest.approx(MODEL.interview().posterior)


def test_titles():
    assert model_title(busy_case().interview.model) == "Chest clinic, version 2"
