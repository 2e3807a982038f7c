import os
from datetime import date

import numpy as np
import pytest
from pypdf import PdfReader

from core.cases import Subgroups
from core.facts import Diagnosis, Facts
from core.question import Question, Scale
from core.tables.concerns import IDENTIFIER
from core.training.settings import TrainingSettings
from core.validation.dossier import Dossier, Provenance
from core.validation.sentences import interval
from core.workflows.train import train_and_validate
from desktop_app.reports.validation import write_report
from tests.builders import cases_from, choice

QUICK = TrainingSettings(components=1, calibrate=False)


def test_the_report_covers_what_reviewers_ask_for_in_the_users_own_words(tmp_path):
    labels = np.r_[np.arange(79) % 2, 2]
    values = np.c_[np.repeat(labels[:, None] % 2, 4, axis=1), np.arange(80) % 5 + 30].astype(float)
    values[:20, 0], values[30, 3], labels[41] = np.nan, 2, 0
    questions = [choice("a", wording="Cost $5-$10?"), choice("b"), choice("c"), choice("rash", "no", "yes", "purple")]
    cases = cases_from(
        [*questions, Question("age", "Age", scale=Scale("years"))],
        values,
        labels,
        ("<b>x</b>", "a & b", "Kuru"),
        sites=np.arange(80) // 50,
        site_names=("Pemba", "Bohol"),
        subgroups=(Subgroups("sex", ("female", "male"), np.arange(80) // 2 % 2),),
    )
    facts = Facts("Ward <i>7</i>", population="Adults over 18")
    trained = train_and_validate(cases, QUICK).described(facts, [Diagnosis("Kuru", miss_cost=20)])
    origin = Provenance("ward.csv", "ward.csv", 83, (("mrn", IDENTIFIER), ("bed", None)))
    write_report(Dossier(trained.model, trained.validation, origin), tmp_path / "report.pdf")
    pages = PdfReader(tmp_path / "report.pdf").pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    for expected in [
        "Ward <i>7</i>: validation report",
        f"Written on {date.today()}",
        "Population Adults over 18",
        "Intended use Not stated",
        "ward.csv: 80 rows, 80 with a diagnosis, at 2 sites",
        "3 more rows",
        "mrn It identifies a patient",
        "bed Switched off by the analyst",
        "Cost $5-$10? no: 31 (52%); yes: 29 (48%) 25%",
        "Age 32 years (31 to 33)",
        "too few to learn and to test: Kuru",
        "rash purple",
        "Kuru (20)",
        "43 <b>x</b> a & b",
        "Pemba 50",
        "sex female 40",
        interval(trained.model.validation.scores.accuracy),
        "Slope Intercept",
        "CSMF accuracy",
        "The best short fixed form",
    ]:
        assert expected in text
    assert sum(len(page.images) for page in pages) == 7
    assert os.name == "nt" or (tmp_path / "report.pdf").stat().st_mode & 0o077 == 0


@pytest.mark.skipif(os.name == "nt", reason="permissions")
def test_a_report_that_lists_no_patient_is_saved_like_any_file(tmp_path):
    labels = np.arange(14) % 2
    trained = train_and_validate(cases_from([choice("a")], labels[:, None], labels), QUICK)
    write_report(Dossier(trained.model, trained.validation), tmp_path / "report.pdf")
    (tmp_path / "other").touch()
    assert (tmp_path / "report.pdf").stat().st_mode == (tmp_path / "other").stat().st_mode
