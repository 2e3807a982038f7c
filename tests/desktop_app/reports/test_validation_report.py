import numpy as np
from pypdf import PdfReader

from core.facts import Diagnosis, Facts
from core.validation.sentences import interval
from core.workflows.train import train_and_validate
from desktop_app.reports.validation import write_validation_report
from tests.builders import cases_from, choice


def test_the_report_covers_data_gaps_discrimination_and_calibration_in_the_users_own_words(tmp_path):
    labels = np.r_[np.arange(79) % 2, 2]
    values = np.repeat(labels[:, None] % 2, 4, axis=1).astype(float)
    values[:20, 0], values[30, 3], labels[41] = np.nan, 2, 0
    questions = [choice("a", wording="Cost $5-$10?"), choice("b"), choice("c"), choice("rash", "no", "yes", "purple")]
    cases = cases_from(questions, values, labels, ("<b>x</b>", "a & b", "Kuru"), sites=np.arange(80) // 40)
    facts = Facts("Ward <i>7</i>", population="Adults over 18")
    trained = train_and_validate(cases).described(facts, [Diagnosis("Kuru", miss_cost=20)])
    write_validation_report(trained.model, trained.validation, tmp_path / "report.pdf")
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    for expected in [
        "Ward <i>7</i>: validation report",
        "Population Adults over 18",
        "Intended use Not stated",
        "80 rows, 80 with a diagnosis, at 2 sites",
        "Unknown 6% of answers, in 1 question",
        "Cost $5-$10? no; yes. 25%",
        "too few to learn and to test: Kuru",
        "rash purple",
        "Kuru (20)",
        "43 <b>x</b> a & b",
        interval(trained.model.validation.scores.accuracy),
        "Calibration",
        "AUC",
    ]:
        assert expected in text
    assert sum(len(page.images) for page in pages) == 4
