import re
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFontDatabase, QPageLayout, QPageSize
from PySide6.QtPrintSupport import QPrinter

from core.consultation.case import Case, CaseOutcome
from core.consultation.explanation import for_and_against, history, outcomes
from core.consultation.handover import handover
from core.consultation.overview import bars
from core.consultation.plain_text import text_summary
from core.facts import Facts
from core.files.fhir import bundle
from core.support.phrases import percent
from core.tables.loading import read_table
from core.workflows.predict import predict
from desktop_app.reports.consultation import _one_page, print_case, save_pdf
from tests.builders import calibrated, choice
from tests.consultations import QUESTIONS, busy_case, clinic_model, with_miss_costs


def text_of(path):
    """Of the only page, without white space, which a PDF does not really hold."""
    (page,) = PdfReader(path).pages
    return packed(page.extract_text())


def packed(text):
    return "".join(text.split())


@pytest.fixture
def pdf_text(qapp, tmp_path):
    def export(case):
        save_pdf(case, tmp_path / "case.pdf")
        return text_of(tmp_path / "case.pdf")

    return export


def test_every_output_shows_the_same_numbers(pdf_text, tmp_path):
    names = ("Flu", "Pneumonia", "Asthma", "Croup")
    before = clinic_model(names=names).interview({"temp": "38,5", "fever": None})
    case = Case(before.answer("itch", "1"))
    interview, page, summary = case.interview, pdf_text(case), text_summary(case)
    predictions = bundle(case)["entry"][1]["resource"]["prediction"]
    (tmp_path / "row.csv").write_text("temp,fever,itch\n38.5,,Mild\n", encoding="utf-8")
    batch = predict(interview.model, read_table(tmp_path / "row.csv"), leaders=4)
    for shown in (
        {bar.name: bar.probability for bar in bars(interview)},
        outcomes(before, "itch", most=4)[1].posterior,
        {name: line[-1] for name, line in history(interview).lines.items()},
        {names[place]: chance for place, chance in zip(batch.leaders[0], batch.probabilities[0], strict=True)},
        {entry["outcome"]["text"]: entry["probabilityDecimal"] / 100 for entry in predictions},
    ):
        assert shown == pytest.approx(interview.posterior, rel=1e-6)
    for name, probability in interview.posterior.items():
        assert f"{name}{percent(probability)}" in page
        assert f"- {name}: {percent(probability)}" in summary
    reason = for_and_against(interview, next(iter(interview.posterior))).supporting[0]
    assert packed(reason.commonness) in page
    assert reason.commonness in summary


def test_the_page_holds_the_whole_consultation(pdf_text):
    page = pdf_text(busy_case(with_miss_costs(clinic_model(), Pneumonia=10)))
    parts = "Jiří 007|Chest clinic|Pneumonia can't miss|Local prevalence|38.5 °C|<5 mg/L|Put off|Seen twice|Adults only"
    assert [part for part in parts.split("|") if packed(part) not in page] == []
    assert "shortened" not in page


def test_the_clinicians_diagnosis_heads_the_page_and_the_summary(pdf_text):
    case = replace(busy_case(), outcome=CaseOutcome("Gout", True, "M10"))
    for report in (pdf_text(case), packed(text_summary(case))):
        assert report.index("Clinician'sdiagnosis") < report.index("Gout") < report.index("Pneumonia")
        assert "provisional" not in report
    assert "Clinician's" not in text_summary(replace(case, outcome=CaseOutcome()))


def test_no_export_makes_an_unconfirmed_leader_near_certain_and_each_says_what_is_urgent(pdf_text):
    model = with_miss_costs(calibrated(clinic_model()), Flu=10)
    model = replace(model, diagnoses=(replace(model.diagnoses[0], note="Isolate at once."), *model.diagnoses[1:]))
    prevalence = dict(zip(model.diagnosis_names, (1e6, 1, 1, 1), strict=True))
    case = Case(model.interview({"rash": "yes"}).with_prevalence(prevalence))
    assert case.interview.posterior["Flu"] > 0.99 and case.interview.advice.verdict != "confident"
    assessment = bundle(case)["entry"][-1]["resource"]
    assert "probabilityDecimal" not in assessment["prediction"][0]
    for report in (pdf_text(case), packed(text_summary(case)), packed(str(assessment))):
        assert all(words in report for words in ("Urgent", "Isolateatonce.", "unconfirmed"))
        assert "99%" not in report.replace("mix:Flu>99%", "")


def test_nothing_is_shortened_while_there_is_room(pdf_text):
    note = "A long history. " * 150 + "The end."
    assert packed(note) in pdf_text(replace(busy_case(), note=note))


def test_text_stays_text(pdf_text):
    labels = ["<b>x</b>", "a & b", "$5-$10", "_other", "&lt;"]
    model = clinic_model([choice(f"q{label}", *labels) for label in labels], [f"d{label}" for label in labels])
    case = Case(model.interview({f"q{label}": label for label in labels}), "<i>r</i>", "<h1>n</h1>")
    page = pdf_text(case)
    expected = [*(f"q{label}{label}" for label in labels), *model.diagnosis_names, case.reference, case.note]
    assert [text for text in expected if packed(text) not in page] == []


@pytest.mark.parametrize(
    ("wording", "from_the_right"), [("Fever", False), ("CRP מעל 50?", True), ("هل يوجد سعال؟", True)]
)
def test_an_answer_follows_its_question_in_the_direction_of_the_script(qapp, wording, from_the_right):
    case = Case(clinic_model([choice("q", "ANSWER", "other", wording=wording)]).interview({"q": "ANSWER"}))
    document = _one_page(handover(case))
    found = document.find(
        "ANSWER", document.characterCount() - 1, document.FindFlag.FindBackward | document.FindFlag.FindCaseSensitively
    )
    cell = found.currentTable().cellAt(found)
    question = found.currentTable().cellAt(cell.row(), 1 - cell.column()).firstCursorPosition().block()
    assert (question.text(), cell.column() == 0, question.textDirection().name == "RightToLeft") == (
        wording,
        from_the_right,
        from_the_right,
    )


def test_chinese_is_drawn_as_glyphs(pdf_text):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("needs a Chinese font")
    assert QUESTIONS[2].wording in pdf_text(busy_case())


@pytest.mark.parametrize("filler", ["long wording ", "W", "咳"])
def test_200_long_answers_fit_one_page_that_says_what_was_left_off(pdf_text, filler):
    long = filler * 400
    questions = [choice(f"q{n}", "no", f"yes {long}", wording=f"Q{n}Q {long}") for n in range(200)]
    model = clinic_model(questions, [f"D{n} {long}" for n in range(30)])
    model = replace(with_miss_costs(model, **dict.fromkeys(model.diagnosis_names, 1e15)), facts=Facts(*[long] * 6))
    interview = model.interview({q.id: q.answers[1].code for q in questions}).putting_off("q150")
    interview = interview.with_prevalence(dict.fromkeys(model.diagnosis_names, 1))
    page = pdf_text(Case(interview, long, f"{long}\n" * 30))
    shown = int(re.search(r"Answers:(\d+)of200", page)[1])
    assert shown >= 8
    assert len(re.findall(r"Q\d+Q", page.partition("Answers:")[2])) == shown
    assert f"the{200 - shown}answersthatweighedleast" in page
    balance = for_and_against(interview, next(iter(interview.posterior)))
    strongest = max(balance.supporting + balance.opposing, key=lambda reason: abs(reason.log_odds))
    assert all(text in page.partition("Answers:")[2] for text in ("Q150Q", strongest.wording.split()[0], "shortened"))


def test_the_printout_is_one_page_on_any_paper(qapp, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageSize(QPageSize(QPageSize.PageSizeId.Letter))
    printer.setPageOrientation(QPageLayout.Orientation.Landscape)
    print_case(busy_case(), printer)
    assert "Page1of1" in text_of(tmp_path / "printed.pdf")
