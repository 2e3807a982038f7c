"""Each feature through the API, the commands and the windows, on made-up data of the usual size and ten times that.

python -m tests.benchmarks.features [--sizes 1 10] [api] [commands] [windows]

Size 1 is 400 rows of 40 questions and 100 saved cases. The interview's model has 40 questions times the size.
Times are CPU milliseconds of all threads. "Wait" is the longest stretch in which the work could not be cancelled
or, in a window, in which the window could not respond.
"""

import argparse
import io
import os
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtWidgets import QApplication

import core
from core.consultation.jottings import mentions
from core.facts import Diagnosis
from core.files.project_file import Project
from core.progress import Progress
from core.tables.apply.preparing import Overrides, plan_table
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.loading import read_table
from core.workflows.adapt import adapt
from core.workflows.evaluate import check_model, compare_models
from core.workflows.export_cases import export_cases
from core.workflows.predict import predict
from core.workflows.project import open_project, train_project
from core.workstation.case_store import CaseStore
from desktop_app.analyst.adapt_window import AdaptWindow
from desktop_app.analyst.review.check_window import CheckWindow
from desktop_app.analyst.table_windows import PredictWindow
from desktop_app.analyst.wizard.window import WizardWindow
from desktop_app.cli.main import main as nextdx
from desktop_app.clinician.window import MainWindow
from desktop_app.reports.validation import write_report
from desktop_app.support.jobs import Jobs
from desktop_app.support.theme import theme
from tests.benchmarks.learning import see_patients, write_patients
from tests.core.tables.dictionary.odk import write_form

ROWS, QUESTIONS, SAVED_CASES, DIAGNOSES, SCREENS = 400, 40, 100, 8, 6


def patients(count, questions, seed=0):
    """Mostly absent signs, which make tick lists, and a last tenth that are a test's numbers."""
    chances = np.random.default_rng(0).beta(0.4, 2.5, (DIAGNOSES, questions))
    rng, signs = np.random.default_rng(seed), questions - questions // 10
    for number in range(count):
        own = chances[diagnosis := rng.integers(DIAGNOSES)]
        cells = np.where(rng.random(signs) < own[:signs], "yes", "no").tolist()
        results = rng.normal(50 + 30 * own[signs:], 6).round(1).tolist()
        yield {
            "id": f"P{seed}-{number}",
            **{f"sign_{place}": cell for place, cell in enumerate(cells)},
            **{f"level_{place}": str(result) for place, result in enumerate(results)},
            "diagnosis": f"Disease {diagnosis + 1}",
        }


def write_inputs(size):
    """In the current folder."""
    study, wide = list(patients(ROWS * size, QUESTIONS)), list(patients(ROWS, QUESTIONS * size))
    write_patients(Path("study.csv"), study), write_patients(Path("wide.csv"), wide)
    write_patients(Path("new.csv"), list(patients(ROWS * size, QUESTIONS, seed=1)))
    findings = ([row["id"], *cell, row["diagnosis"]] for row in study for cell in list(row.items())[1:-1])
    write_spreadsheet(Path("long.csv"), [["visit", "finding", "value", "diagnosis"], *findings])
    names = list(wide[0])[1:-1]
    tests = ([name, "Panel", 20] for name in names if name.startswith("level"))
    write_spreadsheet(Path("tests.csv"), [["Column", "Test", "Cost"], *tests])
    fields = (
        f"{'select_one yn' if name.startswith('sign') else 'decimal'}|{name}|Is there {name}?|"
        + f"${{{names[place - 1]}}} != 'yes'" * (place % 2 and name.startswith("sign"))
        for place, name in enumerate(names)
    )
    survey, choices = "\n".join(["type|name|label|relevant", *fields]), "list_name|name|label\nyn|yes|Yes\nyn|no|No"
    write_form(Path(), survey, choices, "form_id\nsigns")
    model = core.train("study.csv")
    core.save(model, "model.nextdx")
    core.save(core.train("study.csv", components=1, calibrate=False), "other.nextdx")
    asking = core.train("wide.csv", dictionary="tests.csv")
    core.save(replace(asking, diagnoses=(Diagnosis("Sepsis", 50, miss_cost=10), *asking.diagnoses[1:])), "wide.nextdx")
    see_patients(model, patients(SAVED_CASES * size, QUESTIONS, seed=2), CaseStore(), questions=8)
    export_cases(Path("export.csv"), CaseStore(), model)


def timed(work):
    """`work(progress)`: its time, and the longest between two reports."""
    marks = [time.process_time()]
    work(Progress(lambda _: marks.append(time.process_time())))
    marks.append(time.process_time())
    return marks[-1] - marks[0], np.diff(marks).max()


def screens(model):
    interview = model.interview()
    for _ in range(SCREENS):
        asked = map(model.questionnaire.__getitem__, interview.next_questions)
        interview = interview.answer_all({question.id: "50" if question.scale else "no" for question in asked})
        assert interview.advice.text and interview.tests is not None


def api():
    model, other, wide = (core.load(f"{name}.nextdx") for name in ("model", "other", "wide"))
    new, built = read_table("new.csv"), []
    project = Project("study.csv", plan=(prepared := open_project(Project("study.csv"))).plan)
    for name, work in {
        "Read and audit": lambda progress: open_project(Project("study.csv"), progress=progress),
        "Reshape a row for each finding": lambda progress: read_table("long.csv", progress=progress),
        "Join a study and an export": lambda p: (
            open_project(replace(project, more_data=("export.csv",)), progress=p).cases
        ),
        "XLSForm, with its export": lambda p: plan_table(
            read_table("wide.csv"), Overrides(dictionary="form.xlsx"), progress=p
        ),
        "Train and validate": lambda progress: built.append(train_project(prepared.table, project, progress)),
        "Write the report": lambda progress: write_report(built[0].dossier, Path("report.pdf"), progress),
        "Check on a table": lambda progress: check_model(model, new, progress=progress),
        "Check on an export": lambda progress: check_model(model, read_table("export.csv"), progress=progress),
        "Compare two models": lambda progress: compare_models((model, other), ("a", "b"), new, progress=progress),
        "Adapt": lambda progress: adapt(model, new, progress=progress),
        "Predict, with shares": lambda progress: predict(model, new, progress).shares,
        "Export saved cases": lambda progress: export_cases(Path("out.csv"), CaseStore(), model, progress=progress),
        f"{SCREENS} screens, with advice and tests": lambda _: screens(wide),
        "First search, misspelt": lambda _: mentions(wide, "sing 12, no levle 3"),
    }.items():
        yield name, *timed(work)


def commands():
    for command in (
        "train study.csv export.csv --target diagnosis -o out.nextdx --report out.pdf",
        "evaluate model.nextdx new.csv",
        "compare model.nextdx other.nextdx new.csv",
        "adapt model.nextdx new.csv -o out.nextdx",
        "predict model.nextdx new.csv -o out.csv --shares shares.csv",
        "cases -o out.csv",
        "next wide.nextdx --answer sign_0 yes",
    ):
        with redirect_stdout(io.StringIO()), redirect_stderr(told := io.StringIO()):
            start, status = time.process_time(), nextdx(command.split())
        assert status == 0, told.getvalue()
        yield f"nextdx {command.split()[0]}", time.process_time() - start, None


def watched(window, action):
    """Until the window's jobs have ended: the time, and the longest that its own thread worked at a stretch."""
    start, longest, idle = time.process_time(), 0, 0
    while idle < 5:
        before = time.thread_time()
        action()
        longest, action = max(longest, time.thread_time() - before), QApplication.processEvents
        idle = 0 if any(jobs.busy for jobs in window.findChildren(Jobs)) else idle + 1
        time.sleep(0.01)
    return time.process_time() - start, longest


def shown(window):
    window.resize(1280, 720)
    watched(window, window.show)
    return window


def wizard():
    window = shown(WizardWindow())
    yield "Wizard: open two tables", *watched(window, partial(window.open_all, [Path("study.csv"), Path("export.csv")]))
    for page in (window.diagnosis, window.questions, window.train):
        yield f"Wizard: {page.name}", *watched(window, partial(window.go, page))
    yield "Wizard: train, and Review", *watched(window, window.next.click)
    assert window.page is window.review, window.activity.notice.text()
    tabs = window.review.results.tabs
    for place in filter(tabs.isTabVisible, range(1, tabs.count())):
        yield f"Review: {tabs.tabText(place)}", *watched(window, partial(tabs.setCurrentIndex, place))
    yield "Wizard: Save", *watched(window, partial(window.go, window.save))
    danger = Diagnosis("Disease 1", miss_cost=10)
    yield "Save: tick can't-miss", *watched(window, partial(window.draft.change, diagnoses=(danger,)))
    window.hide()  # closing would ask about the unsaved model
    window = shown(WizardWindow())
    yield (
        "Wizard: a form and its export",
        *watched(window, partial(window.open_all, [Path("wide.csv"), Path("form.xlsx")])),
    )
    yield "Its Questions", *watched(window, partial(window.go, window.questions))
    window.questions.select("sign_0")
    yield "Switch a question off", *watched(window, window.questions.editor.use.click)
    yield "On to Train", *watched(window, partial(window.go, window.train))
    window.hide()


def clinic():
    window = shown(MainWindow())
    yield "Clinic: open a model", *watched(window, partial(window.open, Path("wide.nextdx")))
    consultation, card = window.consultation, window.interview_screen.question
    yield "Clinic: leave the opening", *watched(window, card.confirm.click)
    yield f"Clinic: answer a {consultation.prompt.kind.name.lower()}", *watched(window, card.confirm.click)
    yield "Clinic: search", *watched(window, partial(card.search.resume, "sing 12, no sign 3"))
    yield "Clinic: pick a test", *watched(window, partial(consultation.pick, "level_0"))
    yield "Clinic: order it", *watched(window, card.put_off)
    yield "Clinic: its form", *watched(window, partial(consultation.pick, "level_0"))
    yield "Clinic: worklist", *watched(window, window.show_cases)
    window.hide()


def windows():
    yield from wizard()
    for kind in (CheckWindow, AdaptWindow, PredictWindow):
        window = shown(kind(core.load("model.nextdx")))
        yield kind.__name__, *watched(window, partial(window.open, Path("new.csv")))
        window.close()
    yield from clinic()


def main():
    ways = {way.__name__: way for way in (api, commands, windows)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("ways", nargs="*", help=", ".join(ways))
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10])
    options, results, start = parser.parse_args(), {}, Path.cwd()
    application = QApplication([])
    for size in options.sizes:
        with TemporaryDirectory() as folder:
            os.environ.update(NEXTDX_HOME=folder, NEXTDX_SITE=folder)
            os.chdir(folder)
            theme()
            write_inputs(size)
            for way in options.ways or ways:
                for name, *times in ways[way]():
                    results.setdefault(name, []).extend("" if each is None else f"{1000 * each:,.0f}" for each in times)
            application.processEvents()
            os.chdir(start)
    print(f"{'':38}", *(f"{f'× {size}':>8}{'wait':>8}" for size in options.sizes), sep="")
    for name, cells in results.items():
        print(f"{name:38}", *(f"{cell:>8}" for cell in cells), sep="")


if __name__ == "__main__":
    main()
