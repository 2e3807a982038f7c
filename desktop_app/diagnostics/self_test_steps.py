"""What the self-test does, and what it expects."""

import gzip
import importlib
import json
import pkgutil
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import resources
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QApplication, QWidget

import core
import desktop_app
from core.consultation.case import Case, CaseOutcome
from core.consultation.plain_text import text_summary
from core.consultation.search import find_findings
from core.files.case_file import read_case, save_case
from core.files.fhir import save_bundle
from core.files.project_file import Project, load_project, save_project
from core.files.resuming import resume
from core.model import Model
from core.tables.apply.preparing import prepare
from core.tables.dictionary.conditions import parse_condition
from core.tables.dictionary.own import export_dictionary
from core.tables.dictionary.reading import import_dictionary
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.loading import read_table
from core.training.settings import TrainingSettings
from core.workflows.export_cases import export_cases
from core.workflows.predict import predict, save_predictions
from core.workflows.project import train_project
from core.workstation.case_store import CaseStore
from desktop_app.analyst.adapt_window import AdaptWindow
from desktop_app.analyst.review.check_window import CheckWindow
from desktop_app.analyst.table_windows import PredictWindow
from desktop_app.analyst.wizard.window import WizardWindow
from desktop_app.charts.shares import save_shares_chart
from desktop_app.clinician.about_box import AboutBox, app_icon
from desktop_app.clinician.window import MainWindow
from desktop_app.reports.consultation import print_case, save_pdf
from desktop_app.reports.pages import ensure_application
from desktop_app.reports.validation import write_report
from desktop_app.support.console import columns, showing_progress, tell
from desktop_app.support.jobs import Jobs
from desktop_app.support.theme import theme
from resources.examples import EXAMPLES

_SAMPLE = [["age", "diagnosis"], ["34", "Ménière"], ["61.5", "Migraine"], ["47", "Ménière"]]
"""What each file in resources/samples holds."""
_EXAMPLE = EXAMPLES[-1]
_PATIENCE_SECONDS = 120


def steps(folder: Path) -> Iterator[str]:
    """Yields what each step has shown."""
    for package in (core, desktop_app):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith((".__main__", ".estimator")):  # the installers have no scikit-learn
                importlib.import_module(module.name)
    yield "Loads every module"
    yield f"Reads {', '.join(_read_samples(folder))}"

    prepared = prepare(_EXAMPLE.table, _EXAMPLE.target, _EXAMPLE.dictionary)
    built = train_project(prepared.table, Project(str(_EXAMPLE.table), plan=prepared.plan))
    trained = built.trained
    assert trained.validation, "training gave no validation"
    summary, path = trained.validation.summary, folder / "model.nextdx"
    _expect(summary.scores.log_loss < summary.guessing.log_loss, "the model is no better than guessing")
    core.save(trained.model, path)
    model = core.load(path)
    _expect(model.interview().ranking == trained.model.interview().ranking, "the model changed on disk")
    yield "Trains, validates, saves and loads a model"

    for name in ("dictionary.xlsx", "dictionary.csv"):
        export_dictionary(prepared.plan, folder / name)
        _expect(not import_dictionary(folder / name, prepared.table, prepared.plan).problems, f"{name} is misread")
    project = folder / "project.nextdx-project"
    save_project(Project(str(_EXAMPLE.table), plan=prepared.plan, training=TrainingSettings(components=1)), project)
    _expect(load_project(project).plan == prepared.plan, "the project changed on disk")
    predictions = predict(model, prepared.table)
    save_predictions(predictions, folder / "predictions.csv")
    _expect(len(read_table(folder / "predictions.csv")) == len(prepared.table), "predictions lack rows")
    yield "Writes dictionaries, a project and predictions"
    _expect(bool(parse_condition("not ([age] < 40 or [age] = '')", prepared.plan, "sex")), "a condition is misread")
    _expect(any(match.question_id == "sex" for match in find_findings(model, "gendr")), "a misspelling is not found")
    with showing_progress() as progress:
        progress.report(1)
    _expect(columns([("咳", "a"), ("ab", "b")]) == ["  咳  a", "  ab  b"], "the terminal's columns are out of line")
    yield "Parses a condition, finds a misspelt word, and lays out the terminal"

    # The offscreen platform remarks on every window that it cannot pass size hints on.
    qInstallMessageHandler(lambda kind, context, text: None if "propagateSizeHints" in text else tell(text))
    ensure_application()
    theme()
    case = _interview(path, model)
    yield "Draws the window, and answers a question"
    _export(case, folder)
    write_report(built.dossier, folder / "validation.pdf")
    _expect(all(file.read_bytes().startswith(b"%PDF") for file in folder.glob("*.pdf")), "a PDF is damaged")
    yield "Exports a case, a summary, a FHIR bundle, a printout and both PDF reports"
    for suffix in ("png", "pdf", "svg"):
        save_shares_chart(predictions.shares, folder / f"shares.{suffix}")
    (store := CaseStore()).save(replace(case, outcome=CaseOutcome(model.diagnosis_names[0])))
    _expect(export_cases(folder / "cases.xlsx", store, model).diagnosed == 1, "the export lacks an outcome")
    yield "Exports a chart of shares, and saved cases as a table"
    _go_through_wizard(project)
    _draw(CheckWindow(model, _EXAMPLE.table))
    _draw(PredictWindow(model, _EXAMPLE.table))
    _draw(AdaptWindow(model, _EXAMPLE.table))
    yield "Draws each step of the wizard, and the windows that check, predict and adapt"
    _expect(not app_icon().pixmap(32).isNull(), "the icon is missing")
    _draw(AboutBox())
    yield "Draws the icon and the About box"


def _read_samples(folder: Path) -> Iterator[str]:
    files = [Path(str(file)) for file in (resources.files("resources") / "samples").iterdir()]
    for suffix in ("csv", "tsv", "xlsx"):
        write_spreadsheet(folder / f"three-cases.{suffix}", _SAMPLE)
    text = "\r\n".join(map(";".join, _SAMPLE))
    (folder / "three-cases.cp1252.csv").write_bytes(text.encode("cp1252"))
    (folder / "three-cases.utf-16.txt").write_bytes(text.encode("utf-16"))
    (folder / "three-cases.csv.gz").write_bytes(gzip.compress(text.encode()))
    for file in sorted([*files, *folder.iterdir()]):
        if file.name.startswith("three-cases."):
            table = read_table(file)
            _expect([list(table.names), *table.cells(range(len(table)))] == _SAMPLE, f"{file.name} is misread")
            yield file.name.removeprefix("three-cases.")


def _interview(path: Path, model: Model) -> Case:
    window = MainWindow()
    window.show()
    try:
        window.open(path)
        _wait(lambda: window.settled)
        before, question = window.grab().toImage(), next(each for each in model.questions if each.answers)
        window.consultation.answer(question.id, question.answers[0].code)
        _wait(lambda: window.settled)
        _expect(window.consultation.interview.posterior != model.interview().posterior, "an answer had no effect")
        _expect(window.grab().toImage() != before, "the window did not show an answer")
        return window.consultation.case
    finally:
        window.close()


def _export(case: Case, folder: Path) -> None:
    interview, path = case.interview, folder / "case.nextdx-case"
    save_case(case, path)
    _expect(resume(read_case(path), interview.model).case.interview.answers == interview.answers, "a case changed")
    _expect(next(iter(interview.posterior)) in text_summary(case), "the summary lacks the leading diagnosis")
    save_bundle(case, folder / "bundle.json")
    _expect(json.loads((folder / "bundle.json").read_bytes())["resourceType"] == "Bundle", "the bundle is damaged")
    save_pdf(case, folder / "case.pdf")
    printer = QPrinter()
    printer.setOutputFileName(str(folder / "printout.pdf"))
    print_case(case, printer)


def _go_through_wizard(project: Path) -> None:
    wizard = WizardWindow(project)
    for page in wizard.pages:
        _draw(wizard)
        _expect(wizard.page is page, f"the wizard stopped before {page.name}. {wizard.activity.notice.text()}")
        if page is not wizard.save:
            wizard.next.click()
    wizard.hide()  # closing would ask about the unsaved model


def _draw(window: QWidget) -> None:
    window.show()
    _wait(lambda: not any(jobs.busy for jobs in window.findChildren(Jobs)))
    picture = window.grab().toImage()
    colours = {picture.pixel(x, y) for x in range(0, picture.width(), 4) for y in range(0, picture.height(), 4)}
    _expect(len(colours) > 4, f"{window.windowTitle()} is blank")


def _wait(until: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    QApplication.processEvents()
    while not until():
        _expect(time.monotonic() < deadline, "a window did not finish its work")
        time.sleep(0.005)
        QApplication.processEvents()


def _expect(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuntimeError(otherwise)
