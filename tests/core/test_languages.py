import pytest

import core
from core.errors import AnswerError, TableError
from core.files.model_file import fingerprint
from core.languages import language_code, language_name, languages_of
from core.languages import test_name as name_of_test
from core.tables.apply.preparing import prepare
from core.tables.dictionary.own import export_dictionary
from tests.core.tables.samples import clinic, write

DICTIONARY = [
    ["Column", "Type", "Wording", "Help", "Other words", "Test"],
    ["fever", "", "Fever?", "Ask twice.", "pyrexia, hot; febrile", ""],
    ["cough", "", "Cough?", "", "", "Chest film"],
    ["grade", "", "Grade?", "", "a, b | c", "chest  FILM"],
    ["diagnosis", "diagnosis", "", "", "", ""],
]
TRANSLATED = [
    ["Wording (fr)", "answers (French)", "Other words (fr)", "Test (fr)", "Wording::Arabic"],
    ["Fièvre ?", "yes = Oui | no = Non", "chaud", "", "حمى؟"],
    ["", "Aucune | Légère | Forte", "", "Radio", ""],
    ["", "", "", "", ""],
    ["", "Flu = Grippe", "", "", ""],
]


def dictionary(folder, translated=TRANSLATED, own=DICTIONARY):
    return write(folder, [a + b for a, b in zip(own, translated, strict=True)], "dictionary.csv")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    trained = core.train(write(folder, clinic()), "diagnosis", dictionary=dictionary(folder), calibrate=False)
    core.save(trained, folder / "model.nextdx")
    return core.load(folder / "model.nextdx")


def test_a_model_in_another_language_falls_back_to_its_own(model):
    assert model.languages == ("en", "fr", "ar")
    french, arabic = model.in_language("fr"), model.in_language("Arabic")
    fever, cough, own = french.questionnaire["fever"], french.questionnaire["cough"], model.questionnaire["fever"]
    assert (fever.wording, fever.help, fever.labels) == ("Fièvre ?", "Ask twice.", ("Non", "Oui"))
    assert (fever.other_words, own.other_words) == (("chaud",), ("pyrexia", "hot", "febrile"))
    assert (cough.wording, cough.labels) == ("Cough?", ("Aucune", "Légère", "Forte"))
    assert (cough.test, name_of_test(cough), model.questionnaire["grade"].test) == ("Chest film", "Radio", "Chest film")
    assert (french.diagnosis_names[:2], arabic.diagnosis_names) == (("Grippe", "None"), model.diagnosis_names)
    assert (arabic.questionnaire["fever"].wording, arabic.questionnaire["fever"].labels) == ("حمى؟", own.labels)
    with pytest.raises(AnswerError, match="en, fr and ar"):
        model.in_language("de")


def test_ids_codes_and_probabilities_stay(model):
    french = model.in_language("fr")
    assert french.in_language("en") is model and fingerprint(french) == fingerprint(model)
    expected = model.interview({"fever": "yes", "cough": "Mild"})
    for shown in (model, french):
        for answers in ({"fever": "Oui", "cough": "Légère"}, expected.answers):
            interview = shown.interview(answers)
            assert (interview.probabilities == expected.probabilities).all() and interview.ranking == expected.ranking


@pytest.mark.parametrize(
    ("heading", "other", "languages"),
    [("Wording (de)", "Wording (en)", ("de", "en")), ("Wording", "Wording (en)", ("default", "en"))],
)
def test_the_first_wording_is_the_default_and_all_come_back_from_an_export(tmp_path, heading, other, languages):
    own = [[heading if name == "Wording" else name for name in DICTIONARY[0]], *DICTIONARY[1:]]
    translated = [[*TRANSLATED[0][:-1], other], *TRANSLATED[1:]]
    table = write(tmp_path, clinic())
    plan = prepare(table, "diagnosis", dictionary(tmp_path, translated, own)).plan
    assert languages_of(plan.used, ()) == (languages[0], "fr", languages[1])
    export_dictionary(plan, tmp_path / "again.xlsx")
    again = prepare(table, "diagnosis", tmp_path / "again.xlsx").plan
    assert (again.entries, again.diagnosis_labels) == (plan.entries, plan.diagnosis_labels)


def test_a_translation_of_no_answer_names_its_row(tmp_path):
    wrong = [TRANSLATED[0], ["", "maybe = Peut-être", "", "", ""], *TRANSLATED[2:]]
    with pytest.raises(TableError, match=r'row 2: Answers \(fr\) translates "maybe"'):
        prepare(write(tmp_path, clinic()), "diagnosis", dictionary(tmp_path, wrong))


def test_names_of_languages():
    names = ["Francais", "Kiswahili (sw)", "pt_BR", "FA", "Tok Pisin", "Lao", "Português (Brasil)"]
    assert list(map(language_code, names)) == ["fr", "sw", "pt-BR", "fa", "Tok Pisin", "Lao", "Português (Brasil)"]
    assert [language_name(code) for code in ("fr", "pt-BR", "Tok Pisin")] == ["Français", "Português (BR)", "Tok Pisin"]
