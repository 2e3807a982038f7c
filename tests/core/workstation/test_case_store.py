import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from core.consultation.case import Case, CaseOutcome, CaseState
from core.errors import FileError
from core.files.case_file import read_case, save_case
from core.files.resuming import resume
from core.workstation.case_store import CaseStore
from tests.builders import numbered_questions
from tests.consultations import clinic_model

MODEL = clinic_model(numbered_questions([2] * 60))

# Goes on with the latest case, or a new one, and gives one answer for each line that it reads.
CLINICIAN = """
import os, pathlib, sys
from dataclasses import replace
from core.files.resuming import resume
from core.workstation.case_store import CaseStore
from core.consultation.case import Case
from tests.builders import numbered_questions
from tests.consultations import clinic_model

model, store = clinic_model(numbered_questions([2] * 60)), CaseStore()
case = resume(store.open(store.latest()), model).case if store.latest() else Case(model.interview())
print("ready", flush=True)
for line in sys.stdin:
    answer, *fatal = line.split()
    if fatal:
        setattr(pathlib.Path, fatal[0], lambda *args, **kwargs: os._exit(9))
    case = replace(case, interview=case.interview.answer(case.interview.next_question, answer))
    store.save(case)
    print(case.interview.next_question, flush=True)
"""


@pytest.fixture
def clinician():
    started = []

    def start():
        process = subprocess.Popen(
            [sys.executable, "-c", CLINICIAN],
            cwd=Path(__file__).parents[3],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )
        started.append(process)
        assert process.stdout.readline() == "ready\n"
        return process

    yield start
    for process in started:
        process.kill()
        process.communicate()


def answering(case, question_id, text="1"):
    return replace(case, interview=case.interview.answer(question_id, text))


def new_case(**fields):
    return Case(MODEL.interview({"q0": "1"}), **fields)


def stored_answers():
    return [[answer.text for answer in read_case(case.path).answers] for case in CaseStore().find()]


def test_one_file_for_each_case_and_a_new_case_keeps_the_last():
    store, first = CaseStore(), new_case()
    for case in (first, answering(first, "q1", "0"), Case(MODEL.interview()), new_case()):
        store.save(case)
    assert stored_answers() == [["1"], ["1", "0"]]
    assert len(list(store.folder.iterdir())) == 2
    assert [store.latest(), store.latest(first.id)] == [case.path for case in store.find()]
    assert store.latest(new_case().id) is None


def test_an_empty_store_and_an_untouched_case_write_nothing():
    store = CaseStore()
    store.save(Case(MODEL.interview()))
    assert (store.find(), store.latest(), store.folder.exists()) == ([], None, False)


def test_a_broken_character_is_a_clear_error():
    with pytest.raises(FileError, match="broken character"):
        CaseStore().save(new_case(note="\ud83d"))


def test_undoing_the_only_answer_leaves_no_case():
    store, case = CaseStore(), new_case()
    store.save(case)
    store.save(replace(case, interview=MODEL.interview()))
    assert stored_answers() == []
    store.save(case)
    assert stored_answers() == [["1"]]


@pytest.mark.skipif(os.name != "posix", reason="Windows keeps a user's own folders private by their access lists")
def test_only_this_user_can_read_the_cases():
    store = CaseStore()
    store.folder.mkdir(parents=True)
    store.folder.chmod(0o755)
    store.save(new_case(reference="Novák"))
    assert [path.stat().st_mode & 0o777 for path in (store.folder, store.latest())] == [0o700, 0o600]
    assert "Nov" not in store.latest().name


def test_finding_and_deleting():
    store, second = CaseStore(), new_case(reference="王伟", note="Biopsy due")
    store.save(new_case(reference="Jiří Novák"))
    store.save(second)
    titles = [[case.title for case in store.find(text)] for text in ("", "novak JIRI", "伟", "biopsy", "chest", "zz")]
    assert titles == [["王伟", "Jiří Novák"], ["Jiří Novák"], ["王伟"], ["王伟"], ["王伟", "Jiří Novák"], []]
    store.delete(store.find("王")[0].path)
    store.save(second)
    assert [case.title for case in store.find()] == ["Jiří Novák"]
    assert len(list(store.folder.iterdir())) == 1


def test_the_case_with_the_very_reference_comes_first():
    store = CaseStore()
    for reference, note in (("Room 3", ""), ("Room 31", ""), ("Room 1", "3 days of fever")):
        store.save(new_case(reference=reference, note=note))
    assert [case.title for case in store.find("room 3")] == ["Room 3", "Room 31", "Room 1"]


def test_files_elsewhere_are_never_deleted_or_changed(tmp_path):
    store, path = CaseStore(), tmp_path / "sent.nextdx-case"
    save_case(new_case(), path)
    store.save(answering(resume(store.open(path), MODEL).case, "q1"))
    with pytest.raises(FileError, match="not among"):
        store.delete(path)
    assert (read_case(path).answered, stored_answers()) == (1, [["1", "1"]])


def test_a_damaged_case_is_listed_and_harms_no_other():
    store = CaseStore()
    store.save(new_case())
    store.latest().write_bytes(b"\0" * 50)
    store.save(new_case(reference="whole"))
    found = {bool(case.problem): case for case in store.find()}
    assert found[False].title == "whole"
    store.delete(found[True].path)
    assert stored_answers() == [["1"]]


def test_an_old_copy_of_a_case_never_replaces_a_newer_one(tmp_path):
    store, case = CaseStore(), new_case()
    save_case(case, tmp_path / "old")
    store.save(answering(case, "q1", "1"))
    store.save(answering(resume(store.open(tmp_path / "old"), MODEL).case, "q2", "0"))
    assert stored_answers() == [["1", "0"], ["1", "1"]]


def test_going_on_with_another_model_leaves_the_original():
    store, other = CaseStore(), clinic_model(numbered_questions([2] * 3))
    store.save(new_case())
    original = store.latest()
    for store in (CaseStore(), CaseStore()):
        store.save(resume(store.open(original), other).case)
    assert original.exists()
    assert [case.superseded for case in store.find()] == [False, True]


def test_a_case_that_another_copy_has_saved_since_it_was_listed_still_opens():
    mine, theirs, case = CaseStore(), CaseStore(), new_case()
    theirs.save(case)
    (listed,) = mine.find()
    theirs.save(answering(case, "q1"))
    assert mine.open(listed.path).answered == 2


def test_deleting_a_case_that_another_copy_has_saved_since_says_so():
    mine, theirs, case = CaseStore(), CaseStore(), new_case()
    theirs.save(case)
    (listed,) = mine.find()
    theirs.save(answering(case, "q1"))
    with pytest.raises(FileError, match="Another window"):
        mine.delete(listed.path)
    mine.delete(mine.find()[0].path)
    assert stored_answers() == []


def test_an_outcome_is_added_without_the_model_and_changes_nothing_else():
    CaseStore().save(Case(MODEL.interview({"q0": "1"}).putting_off("q1")))
    store = CaseStore()
    before = read_case(store.latest())
    store.record_outcome(store.latest(), CaseOutcome("Gout", True))
    (listed,) = store.find("gout")
    assert (before.state, listed.heading.state) == (CaseState.WAITING, CaseState.FINISHED)
    assert replace(read_case(listed.path), outcome=None, saved=before.saved) == before
    assert len(list(store.folder.iterdir())) == 1


def test_going_on_with_a_case_of_format_1_replaces_its_file():
    store, case = CaseStore(), new_case()
    store.save(case)
    document = json.loads(store.latest().read_bytes())
    for name in (
        "copy_of",
        "outcome",
        "awaited",
        "unconfirmed",
        "verdict",
        "phase",
        "likely",
        "limits",
        "others",
        "oddest",
    ):
        del document[name]
    store.latest().write_text(json.dumps(document | {"version": 1}))
    store = CaseStore()
    store.save(answering(resume(store.open(store.latest()), MODEL).case, "q1"))
    assert stored_answers() == [["1", "1"]]


def test_a_kill_between_any_two_answers_loses_nothing(clinician):
    for count in range(1, 5):
        process = clinician()
        process.stdin.write("1\n")
        next_question = process.stdout.readline().strip()
        process.kill()
        process.wait()
        assert stored_answers() == [["1"] * count]
        assert resume(read_case(CaseStore().latest()), MODEL).case.interview.next_question == next_question


@pytest.mark.parametrize(("step", "kept"), [("write_bytes", ["1"]), ("replace", ["1"]), ("unlink", ["1", "0"])])
def test_a_kill_during_a_save_leaves_one_whole_case(clinician, monkeypatch, step, kept):
    process = clinician()
    process.stdin.write(f"1\n0 {step}\n")
    assert process.wait() == 9
    assert len(list(CaseStore().folder.iterdir())) == 2
    assert stored_answers() == [kept]

    later = time.time() + 3600
    monkeypatch.setattr(time, "time", lambda: later)
    store = CaseStore()
    store.delete(store.find()[0].path)
    assert list(store.folder.iterdir()) == []


def test_two_running_copies_with_the_same_case_each_keep_their_answers(clinician):
    CaseStore().save(new_case())
    copies = {"0": clinician(), "1": clinician()}
    for answer, process in copies.items():
        process.stdin.write(f"{answer}\n" * 40)
    for _ in range(40):
        assert all(process.stdout.readline() for process in copies.values())
        assert not any(case.problem for case in CaseStore().find())
    assert sorted(stored_answers()) == [["1"] + ["0"] * 40, ["1"] * 41]
