import json

import pytest

import core
from desktop_app.cli.main import main
from tests.consultations import signed
from tests.desktop_app.clinician.test_screens import panel_model, sheet_model, translated


@pytest.fixture
def step(tmp_path, capsys):
    def step(model, *arguments):
        core.save(model, tmp_path / "model.nextdx")
        status = main(["next", str(tmp_path / "model.nextdx"), *arguments])
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return step


def test_one_finding_is_not_printed_as_near_certain(step):
    text = step(signed(), "--answer", "s00", "yes")
    assert "Ebola (unconfirmed)" in text
    assert "99%" not in text
    advice = json.loads(step(signed(), "--answer", "s00", "yes", "--json"))["advice"]
    assert (advice["verdict"], advice["state"]) == ("go_on", "confirming")


def test_a_test_is_proposed_and_can_be_ordered(step):
    assert "Thyroid panel\n  It could confirm Hypothyroid, or put Normal" in step(
        panel_model(), "--answer", "tired", "yes"
    )
    ordered = json.loads(step(panel_model(), "--answer", "tired", "yes", "--later", "thyroid panel", "--json"))
    assert (ordered["advice"]["state"], set(ordered["next_questions"])) == ("waiting", {"tsh", "t3", "t4", "tpo"})


def test_another_language_changes_only_the_words(step):
    model = translated(sheet_model(), "fr", {"cough": "Toux"}, ("Grippe", "Rhume", "Paludisme"), "Non", "Oui")
    assert all(word in step(model, "--language", "fr") for word in ("Toux", "Fever", "Grippe", "yes (Oui)"))
    english = json.loads(step(model, "--answer", "cough", "yes", "--json"))
    french = json.loads(step(model, "--answer", "cough", "Oui", "--json", "--language", "fr"))
    assert (french["posterior"]["Grippe"], french["ranking"]) == (english["posterior"]["Flu"], english["ranking"])
    assert "en and fr" in step(model, "--language", "de")
