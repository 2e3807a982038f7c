from dataclasses import replace

import numpy as np
import pytest

from core.consultation.case import Case, CaseOutcome
from core.errors import InputError
from core.facts import Adaptation, Facts, TrainingRecord
from core.tables.loading import read_table, read_tables
from core.validation.detail.comparison import Difference
from core.validation.exhibits import contents, versus
from core.workflows.evaluate import Roles, check_model, compare_models
from core.workflows.export_cases import export_cases
from core.workstation.case_store import CaseStore
from tests.builders import numbered_questions, random_model, sample_cases

MODEL = replace(random_model(numbered_questions([3] * 6), sizes=(1, 1, 1)), facts=Facts("Ward"))
EXPORTED = "nextdx.case,nextdx.saved,nextdx.model,nextdx.advice,nextdx.leader,nextdx.probability,nextdx.asked"


def table_of(path, header, lines):
    path.write_text("\n".join([header, *lines]), encoding="utf-8")
    return read_table(path)


@pytest.fixture
def forms(tmp_path):
    cases = sample_cases(MODEL, 300)
    rows = zip(cases.codes(MODEL.questionnaire).tolist(), cases.labels, strict=True)
    lines = [f"{','.join(map(str, codes))},{20 + n % 60},d{label}" for n, (codes, label) in enumerate(rows)]
    return table_of(tmp_path / "forms.csv", "q0,q1,q2,q3,q4,q5,age,dx", lines)


def export(path, cases):
    """Each is (model, advice, leader, probability, asked, confirmed, diagnosis)."""
    lines = [f"c{n},2027-01-04T10:00:00Z,{','.join(map(str, case))},{n % 3},unknown" for n, case in enumerate(cases)]
    return table_of(path / "export.csv", f"{EXPORTED},nextdx.confirmed,diagnosis,q0,q1", lines)


def test_an_export_shows_how_the_model_did_in_use(tmp_path):
    cases = [
        *[("Ward", "confident", "d0", 0.95, 4, "yes", "d0")] * 6,
        ("Ward", "confident", "d0", 0.95, 4, "no", "D0"),
        ("Ward", "confident", "d1", 0.95, 6, "yes", "Yaws"),
        ("Ward", "inconclusive", "d1", 0.45, 12, "no", "d2"),
        ("Ward", "inconclusive", "d1", 0.45, 10, "no", "yaws"),
        *[("Ward", "confident", "d2", 0.99, 8, "", "")] * 5,
        ("Another", "confident", "d0", 0.99, 30, "yes", "d1"),
    ]
    dossier = check_model(MODEL, export(tmp_path, cases)).dossier
    use = dossier.use
    assert dossier.validation is None
    assert (use.cases, use.set_aside, use.outcomes, use.confirmed) == (15, 1, 10, 7)
    assert (use.right.value, use.right_if_confirmed.value) == (0.7, 6 / 7)
    advised = [(one.verdict, one.cases, one.outcomes, one.right.value, one.unlisted) for one in use.advised]
    assert advised == [("confident", 13, 8, 7 / 8, 1), ("inconclusive", 2, 2, 0, 1)]
    assert use.calibration.error == pytest.approx((8 * 0.95 - 7 + 2 * 0.45) / 10)
    assert (use.questions, use.unlisted) == (6.4, (("Yaws", 2),))
    assert contents.headline(dossier) == (
        "In use: right 7 times in 10 after 6 questions on average; 67% of 15 cases have an outcome."
    )
    assert "33% of the cases have no outcome" in contents.warning_texts(dossier)[0]


def test_an_export_without_outcomes_still_counts_its_cases(tmp_path):
    table = export(tmp_path, [("Ward", "confident", "d0", 0.95, 4, "", "")] * 8)
    dossier = check_model(MODEL, table).dossier
    assert (dossier.use.outcomes, dossier.use.questions, dossier.use.right) == (0, 4, None)
    assert "no outcome yet" in contents.headline(dossier)
    assert contents.exhibits(dossier, contents.Medium.REPORT)
    with pytest.raises(InputError, match="Record outcomes"):
        compare_models((MODEL, MODEL), ("a", "b"), table)


def test_forms_and_exports_together_give_both_kinds_of_figure(forms, tmp_path):
    saved = export(tmp_path, [("Ward", "confident", "d0", 0.95, 4, "yes", "d0")] * 8)
    dossier = check_model(MODEL, read_tables([forms.path, saved.path, saved.path])).dossier
    assert (dossier.validation.summary.cases, dossier.use.cases, dossier.use.right.value) == (300, 8, 1)
    assert dossier.origin.tested.startswith("forms.csv") and "export.csv" in dossier.origin.tested


def test_subgroups_may_come_from_a_column_that_is_no_question(forms):
    dossier = check_model(MODEL, forms, Roles(subgroups=["Age"])).dossier
    [subgroups] = [each for each in contents.exhibits(dossier, contents.Medium.TERMINAL) if each.title == "Subgroups"]
    assert [row[1:3] for row in subgroups.rows] == [
        ("under 40", "100"),
        ("40 to under 59", "95"),
        ("59 or more", "105"),
    ]
    with pytest.raises(InputError, match='no column "sex"'):
        check_model(MODEL, forms, Roles(subgroups=["sex"]))


def test_two_models_are_compared_case_by_case_whatever_the_order_of_their_diagnoses(forms):
    mixture = replace(MODEL.mixture, weights=MODEL.mixture.weights[::-1], theta=MODEL.mixture.theta[::-1])
    reordered = replace(MODEL, mixture=mixture, diagnoses=MODEL.diagnoses[::-1])
    same = compare_models((MODEL, reordered), ("a.nextdx", "b.nextdx"), forms).dossier
    assert (same.comparison.names, same.comparison.cases) == (("a.nextdx", "b.nextdx"), 300)
    assert (same.comparison.log_loss.low, same.comparison.log_loss.high) == pytest.approx((0, 0), abs=1e-5)
    assert contents.headline(same).startswith("Neither model is clearly right more often")

    weights = replace(MODEL.evidence, question=np.array([1.0, 0, 0, 0, 0, 0]))
    blind = replace(MODEL, evidence=weights, facts=Facts("Blind"))
    dossier = compare_models((blind, MODEL), ("a", "b"), forms).dossier
    assert dossier.comparison.accuracy.first == dossier.validation.summary.scores.accuracy.value
    assert dossier.comparison.accuracy.high < 0 < dossier.comparison.log_loss.low
    assert dossier.comparison.questions.first == pytest.approx(dossier.validation.summary.stop.questions)
    assert contents.headline(dossier).startswith("“Ward” is right more often than “Blind”")
    assert [row[-1] for row in versus.table(dossier.comparison).rows] == ["Ward"] * 5
    giving_up = replace(dossier.comparison, questions=Difference(1, 4, -3.5, -2.5))
    assert versus.table(giving_up).rows[-1][-1] == "Neither"


def test_repeat_visits_make_a_comparison_no_surer(forms, tmp_path):
    lines = [f"p{n},{','.join(cells)}" for n, cells in enumerate(forms.cells(range(60)))]
    blind = replace(MODEL, evidence=replace(MODEL.evidence, question=np.array([1.0, 0, 0, 0, 0, 0])))
    tables = (table_of(tmp_path / "visits.csv", ",".join(["who", *forms.names]), lines * times) for times in (1, 4))
    roles = Roles(patient="who")
    once, again = (compare_models((MODEL, blind), ("a", "b"), table, roles).dossier.comparison for table in tables)
    assert again.cases == 4 * once.cases
    assert (again.log_loss.low, again.log_loss.high) == pytest.approx((once.log_loss.low, once.log_loss.high), rel=1e-3)


def test_a_real_export_gives_back_what_the_clinicians_saw(tmp_path):
    store = CaseStore(tmp_path / "cases")
    interviews = [MODEL.interview({"q0": str(n % 3), "q1": str(n // 3), "q2": None}) for n in range(9)]
    leaders = [next(iter(interview.posterior.items())) for interview in interviews]
    for number, (interview, (leader, _)) in enumerate(zip(interviews, leaders, strict=True)):
        store.save(Case(interview, outcome=CaseOutcome(leader if number else "Yaws", True) if number < 8 else None))
    export_cases(tmp_path / "out.csv", store, MODEL)
    checked = check_model(MODEL, read_table(tmp_path / "out.csv"))
    use = checked.dossier.use
    assert (use.cases, use.outcomes, use.confirmed, use.questions, use.unlisted) == (9, 8, 8, 3, (("Yaws", 1),))
    assert use.right.value == use.right_now.value == 7 / 8
    assert use.calibration.bins[0].shown == pytest.approx(np.mean([shown for _, shown in leaders[:8]]), abs=1e-5)
    same = compare_models((MODEL, MODEL), ("a", "b"), read_table(tmp_path / "out.csv")).dossier.comparison
    assert (same.cases, same.accuracy.second, same.questions) == (8, 7 / 8, None)
    assert {one.verdict for one in use.advised} == {interview.advice.verdict for interview in interviews}
    assert not any("nextdx." in note for note in checked.notes)


def test_a_model_is_suspected_on_the_tables_that_it_may_have_learned_from(forms, tmp_path):
    saved = export(tmp_path, [("Ward", "confident", "d0", 0.95, 4, "yes", "d0")] * 8)
    retrained = replace(MODEL, training=TrainingRecord(cases=308, interviews=8), facts=Facts("New"))
    adapted = replace(MODEL, training=TrainingRecord(adaptations=(Adaptation("forms.csv", 300),)))
    for table in (saved, forms):
        dossier = compare_models((retrained, MODEL), ("a", "b"), table).dossier
        assert dossier.maybe_seen_by == ("New",) and "“New” may have been" in contents.warning_texts(dossier)[0]
    assert [check_model(adapted, table).dossier.maybe_seen_by for table in (saved, forms)] == [(), ("Ward",)]
