import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.consultation.case import Case, CaseOutcome, CaseState
from core.consultation.handover import handover
from core.consultation.plain_text import as_text, text_summary
from core.errors import FileError
from core.files.case_file import read_case, record_of, save_case
from core.files.fhir import bundle
from core.files.resuming import resume
from core.files.saved_handover import saved_handover
from core.question import Answer, Question, Scale
from core.workstation.library import find_model
from resources.examples import EXAMPLES
from tests.builders import choice
from tests.consultations import NAMES, QUESTIONS, busy_case, clinic_model, with_miss_costs

CASE = replace(busy_case(), outcome=CaseOutcome("Flu", True, "J11"))
FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1"
MODEL = CASE.interview.model


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("case") / "a.nextdx-case"
    save_case(CASE, path)
    return path


def changed(question_id, **fields):
    return clinic_model([replace(q, **fields) if q.id == question_id else q for q in QUESTIONS])


def test_a_case_resumes_as_it_was_left(saved, tmp_path):
    core.save(MODEL, tmp_path / "m.nextdx")
    resumed = resume(read_case(saved), core.load(tmp_path / "m.nextdx"))
    case, interview = resumed.case, resumed.case.interview
    assert resumed.differences == ()
    assert replace(case, interview=CASE.interview) == CASE
    assert list(interview.replies) == list(CASE.interview.replies)
    assert interview.posterior == pytest.approx(CASE.interview.posterior, rel=1e-12)
    assert interview.next_question == CASE.interview.next_question
    assert (interview.put_off, interview.focus, interview.per_cost) == ({"xray"}, "Pneumonia", True)
    assert interview.answer("cough", "1").codes.tolist() == CASE.interview.answer("cough", "1").codes.tolist()


def test_awkward_labels_survive(tmp_path):
    labels = ["(1,999, 20]", "010", "A10", "咳嗽", "<b>x</b>", "None"]
    model = clinic_model([choice(label, *labels) for label in labels])
    save_case(Case(model.interview({label: label for label in labels})), tmp_path / "case")
    assert resume(read_case(tmp_path / "case"), model).case.interview.answers == {label: label for label in labels}


def test_a_retrained_model_takes_every_answer_and_says_what_it_now_shows(saved):
    resumed = resume(read_case(saved), clinic_model(seed=1))
    assert resumed.case.interview.codes.tolist() == CASE.interview.codes.tolist()
    assert (resumed.case.id != CASE.id, resumed.case.copy_of, resumed.case.outcome) == (True, CASE.id, CASE.outcome)
    assert resume(record_of(resumed.case), clinic_model(seed=2)).case.copy_of == CASE.id
    assert "another build" in resumed.differences[0]
    assert f"It showed {record_of(CASE).result}, and now shows {record_of(resumed.case).result}." in resumed.differences


@pytest.mark.parametrize(
    ("question_id", "other", "said"),
    [
        ("itch", changed("itch", id="pruritus"), "does not ask “Itching”"),
        ("itch", changed("itch", answers=tuple(map(Answer, "0123", "ABCD"))), "other answers for “Itching”"),
        ("itch", changed("itch", answers=(), scale=Scale()), "“Itching”"),
        ("temp", changed("temp", scale=Scale("°F", cuts=(100,))), "another unit for “Temperature”"),
        ("temp", changed("temp", unknown=("38,5",)), "“Temperature”"),
    ],
)
def test_an_answer_that_does_not_fit_is_named_kept_and_restored(saved, question_id, other, said):
    resumed = resume(read_case(saved), other)
    assert question_id not in resumed.case.interview.replies
    assert [answer.question for answer in resumed.case.unused] == [question_id]
    assert said in " ".join(resumed.differences)
    assert "(not counted by this model)" in text_summary(resumed.case)
    assert resume(record_of(resumed.case), other).case.unused == resumed.case.unused
    back = resume(record_of(resumed.case), MODEL).case
    assert (back.interview.codes.tolist(), back.unused) == (CASE.interview.codes.tolist(), ())


def test_an_answer_carries_over_by_its_meaning_not_its_code(saved):
    reversed_codes = changed("itch", answers=tuple(map(Answer, "3210", ("None", "Mild", "Moderate", "Severe"))))
    assert resume(read_case(saved), reversed_codes).case.interview.answers["itch"] == "0"
    unlabelled = changed("itch", answers=tuple(map(Answer, "0123", "0123")))
    assert resume(read_case(saved), unlabelled).case.interview.answers["itch"] == "3"


def test_other_differences_are_named(saved):
    questions = [replace(q, wording="Itch at night") if q.id == "itch" else q for q in QUESTIONS[:-1]]
    resumed = resume(read_case(saved), clinic_model(questions, NAMES[2:]))
    said = " ".join(resumed.differences)
    assert all(part in said for part in ("“Itching” is now “Itch at night”", "“xray”", "“Pneumonia”", "prevalence"))
    assert len(resumed.case.interview.replies) == len(CASE.interview.replies)


def test_a_blank_is_stored_as_what_it_meant():
    model = clinic_model([choice("tick", blank="no"), Question("n", "n", scale=Scale(), blank="0")])
    record = record_of(Case(model.interview({"tick": "", "n": " "})))
    assert [answer.text for answer in record.answers] == ["no", "0"]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda text: b"", "not a NextDx case"),
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: b"[" * 100_000, "not a NextDx case"),
        (lambda text: b'{"resourceType": "Bundle"}', "not a NextDx case"),
        (lambda text: b'{"format": "NextDx case", "version": 3, "answers": 5}', "newer NextDx"),
        (lambda text: text.replace(b'"per_cost": true', b'"per_cost": 7'), "per_cost"),
        (lambda text: text.replace(b'"saved": "2', b'"saved": "9'), "impossible date"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused(saved, tmp_path, spoil, said):
    (tmp_path / "bad").write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(FileError, match=said):
        read_case(tmp_path / "bad")


def opens_or_is_refused(path, content):
    path.write_bytes(content)
    try:
        record = read_case(path)
    except FileError as error:
        assert str(path) in str(error)
        return
    case = resume(record, MODEL).case
    assert len(case.interview.replies) + len(case.unused) == len(record.answers) + len(record.unused)
    assert sum(case.interview.posterior.values()) == pytest.approx(1)
    assert text_summary(case) and bundle(case) and as_text(saved_handover(record))


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=8)
    | st.sampled_from(["temp", "1", "Flu"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(st.text(max_size=4), values, max_size=3),
    max_leaves=4,
)


@given(st.data())
def test_fuzzed_values(saved, data):
    def slots(node):
        for key in range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ():
            yield node, key
            yield from slots(node[key])

    document = json.loads(saved.read_bytes())
    for _ in range(data.draw(st.integers(1, 2))):
        places = list(slots(document))
        node, key = places[data.draw(st.integers(0, len(places) - 1))]
        node[key] = data.draw(VALUES)
    opens_or_is_refused(saved.with_name("fuzzed"), json.dumps(document).encode())


@given(st.floats(0, 1), st.integers(0, 4), st.binary(max_size=4))
def test_fuzzed_bytes(saved, where, removed, inserted):
    content = saved.read_bytes()
    at = int(where * len(content))
    opens_or_is_refused(saved.with_name("fuzzed"), content[:at] + inserted + content[at + removed :])


def test_a_case_of_format_1_opens():
    record = read_case(FORMAT_1 / "case.nextdx-case")
    case = resume(record, MODEL).case
    interview = case.interview
    assert interview.answers == {"cough": "0", "sputum": "1", "temp": "38,5", "fever": None, "itch": "3", "crp": "<5"}
    assert (interview.put_off, interview.focus, interview.per_cost) == ({"xray"}, "Pneumonia", True)
    assert interview.prevalence == pytest.approx(dict(zip(NAMES, (0.5, 0.3, 0.1, 0.1), strict=True)))
    assert (case.reference, case.note, record.model.name) == ("Jiří 007", "Seen twice.\n好", "Chest clinic, version 2")
    assert [(answer.question, answer.label) for answer in case.unused] == [("smoker", "Yes")]
    assert (record.version, record.state, record.awaited, case.outcome) == (2, CaseState.WAITING, ("xray",), None)
    assert "Temperature — 38.5 °C" in as_text(saved_handover(record))


def test_a_case_of_format_1_counts_costs_and_shows_no_near_certainty(tmp_path):
    document = json.loads((FORMAT_1 / "case.nextdx-case").read_bytes()) | {"per_cost": False, "probability": 0.999}
    document["model"]["name"] = "Unnamed model"
    (tmp_path / "case").write_text(json.dumps(document))
    record = read_case(tmp_path / "case")
    assert resume(record, MODEL).case.interview.per_cost is True
    shown = record.result + as_text(saved_handover(record))
    assert ("unconfirmed" in shown, "99%" in shown, "Unnamed" in shown) == (True, False, False)


def test_a_case_of_format_1_finds_its_model_of_format_1():
    record, path = read_case(FORMAT_1 / "case.nextdx-case"), FORMAT_1 / "model.nextdx"
    record = replace(record, model=replace(record.model, fingerprint=path.read_bytes()[12:44].hex()))
    assert find_model(record, [EXAMPLES[0].model, path]).path == path
    assert resume(record, core.load(path)).case.id == record.id


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.name)
def test_a_case_made_with_a_released_example_opens_whole(example):
    record = read_case(FORMAT_1 / "examples" / f"{example.name}.nextdx-case")
    assert find_model(record, [each.model for each in EXAMPLES]).path == example.model
    again = record_of(resume(record, core.load(example.model)).case)
    assert [(a.question, a.label) for a in again.answers] == [(a.question, a.label) for a in record.answers]
    assert again.put_off == record.put_off
    assert again.prevalence == pytest.approx(record.prevalence)


def test_the_file_alone_reads_as_the_case_did(tmp_path):
    model = with_miss_costs(MODEL, **dict.fromkeys(NAMES, 10))
    model = replace(model, diagnoses=tuple(replace(d, note=f"Admit for {d.name}") for d in model.diagnoses))
    case = replace(busy_case(model), outcome=CASE.outcome)
    save_case(case, tmp_path / "case")
    live, read = handover(case), saved_handover(read_case(tmp_path / "case"))
    assert "Admit for" in read.urgent
    for part in ("outcome", "urgent", "bars", "prevalence", "note", "limits"):
        assert getattr(read, part) == getattr(live, part)
    assert [(a.wording, a.status) for a in read.answers] == [(a.wording, a.status) for a in live.answers]


def test_the_file_alone_keeps_the_warnings_and_the_other_diagnoses():
    case = Case(clinic_model(names=[f"D{number}" for number in range(20)]).interview({"temp": "38", "rash": "no"}))
    read = saved_handover(replace(record_of(case), verdict="held_back", oddest="temp"))
    assert ("can't-miss" in read.headline, "Temperature — 38 °C" in read.warning) == (True, True)
    rest = handover(case).bars[-1]
    assert (read.bars[-1].name, read.bars[-1].probability) == (rest.name, pytest.approx(rest.probability))
