import random

import pytest

from core.tables.dictionary.codebook import Codebook, UnknownDictionary
from core.tables.dictionary.reading import import_dictionary
from tests.core.tables.samples import planned, write


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    rng = random.Random(0)
    rows = [[rng.choice("129"), rng.choice([*range(20, 70), 777]), rng.choice("ab"), 1 + n % 2] for n in range(200)]
    return planned(tmp_path_factory.mktemp("study"), [["COUGH", "age", "ward", "dx"], *rows], "dx")


def check(study, path, codebook):
    with pytest.raises(UnknownDictionary, match="--codebook-name") as refusal:
        import_dictionary(path, *study)
    assert refusal.value.guess == codebook
    imported = import_dictionary(path, *study, codebook)
    cough, age, ward = imported.plan.questionnaire()
    assert (cough.id, cough.wording, cough.labels) == ("COUGH", "Any cough?", ("Yes, often", "No", "Once"))
    assert (cough.unknown[0], age.wording, age.scale.unit, age.unknown) == ("9", "Age", "years", ("777",))
    assert [answer.label for answer in imported.plan.diagnosis_labels] == ["Flu", "Cold"]
    assert ward.labels == ("a", "b") and len(imported.problems) == 1 and '"weight"' in imported.problems[0]


CODES = {
    "cough": ("Q1. Any cough?", [("1", "Yes, often"), ("2", "No"), ("3", "Once"), ("9", "Don't know")]),
    "age": ("Age (years)", [("777", "Refused")]),
    "weight": ("Weight", []),
    "dx": ("Diagnosis", [("1", "Flu"), ("2", "Cold")]),
}


@pytest.mark.parametrize(
    ("pair", "between"),
    [
        *(("{} = {}", "; "), ("{}={}", ", "), ("{}, {}", " | "), ("{} {}", "\n"), ("{}: {}", " "), ("{} - {}", ";")),
        *(('{} "{}"', "\n"), ("({}) {}", " / "), ("{1} ({0})", "; "), ("{1}={0}", "|"), ("{}. {}", "\n")),
        *(("{}-{}", " "), ("{}. {}", " "), ("{} {}", " "), ('{} "{}"', " "), ("{{{}, {}}}", ""), ("0{} = {}", ";")),
    ],
)
def test_codes_in_one_cell(study, tmp_path, pair, between):
    rows = [["Notes", "Variable", "Values", "Description"]]
    rows += [["", n, between.join(pair.format(*c) for c in codes), text] for n, (text, codes) in CODES.items()]
    check(study, write(tmp_path, rows, "codebook.csv"), Codebook("Variable", "Description", "Values"))


def test_codes_that_do_not_fit_are_listed_and_numbers_in_labels_are_no_codes(study, tmp_path):
    rows = [["Item", "Values"], ["cough", "1 under 9 days; 2 over 9 days; 9 Refused"], ["ward", "x = East; y = West"]]
    imported = import_dictionary(write(tmp_path, rows, "codebook.csv"), *study, Codebook("Item", codes="Values"))
    cough, _, ward = imported.plan.questionnaire()
    assert (cough.labels, ward.labels) == (("under 9 days", "over 9 days"), ("a", "b"))
    assert len(imported.problems) == 1 and '"ward" were not understood' in imported.problems[0]


@pytest.mark.parametrize("repeated", [False, True])
def test_a_row_for_each_code(study, tmp_path, repeated):
    rows = [["Column", "Question", "Code", "Meaning"]]
    for name, (text, codes) in CODES.items():
        rows += [[*([name, text] if repeated or not n else ["", ""]), *c] for n, c in enumerate(codes or [("", "")])]
    check(study, write(tmp_path, rows, "codebook.xlsx"), Codebook("Column", "Question", "Code", "Meaning"))
