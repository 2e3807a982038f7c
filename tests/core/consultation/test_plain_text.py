from core.consultation.advice import advise
from core.consultation.case import Case
from core.consultation.plain_text import text_summary
from core.support.phrases import DISCLAIMER, percent
from tests.consultations import busy_case, clinic_model, with_miss_costs


def test_the_summary_holds_the_whole_consultation():
    case = busy_case(with_miss_costs(clinic_model(), Pneumonia=10))
    lines = text_summary(case).splitlines()
    assert {
        "Reference: Jiří 007",
        "Model: Chest clinic, version 2",
        advise(case.interview).urgent,
        f"{advise(case.interview).headline}. {advise(case.interview).reason}",
        f"- Pneumonia: {percent(case.interview.posterior['Pneumonia'])} (can't miss)",
        "- Temperature — 38.5 °C",
        "- Fièvre? — Don't know",
        "- xray — Put off until later",
        "Seen twice.",
        "Limits of the model: Adults only.",
        DISCLAIMER,
    } <= set(lines)
    assert {"For Pneumonia", "Against Pneumonia"} & set(lines)
    assert any(line.startswith("Local prevalence") for line in lines)


def test_a_new_case_has_no_empty_headings():
    lines = text_summary(Case(clinic_model().interview())).splitlines()
    assert not {"Answers", "Note", "Reference: "} & set(lines)
    assert "Likely diagnoses" in lines
