"""What recorded interviews add to a small study, through the real case store and export.

python -m tests.benchmarks.learning TABLE... [--interviews N] [--repeats N]      each with a column called diagnosis
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import core
from core.consultation.case import Case, CaseOutcome
from core.errors import AnswerError
from core.tables.formats.spreadsheets import write_spreadsheet
from core.tables.loading import read_table
from core.workflows.export_cases import export_cases
from core.workflows.predict import predict
from core.workstation.case_store import CaseStore

STUDY, QUESTIONS, MOST_TESTED = 300, 15, 2000


def see_patients(model, patients, store, questions=QUESTIONS):
    """Each patient, a row by column name, answers the recommended questions, and has the diagnosis recorded."""
    for patient in patients:
        interview = model.interview()
        while (asked := interview.next_question) and len(interview.answers) < questions:
            try:
                interview = interview.answer(asked, patient[asked])
            except AnswerError:  # an answer that the study never saw
                interview = interview.answer(asked, None)
        store.save(Case(interview, outcome=CaseOutcome(patient["diagnosis"], confirmed=True)))


def write_patients(path, patients):
    write_spreadsheet(path, [list(patients[0]), *(list(patient.values()) for patient in patients)])
    return path


def right(model, path):
    """The share of the table's rows whose diagnosis leads, with every answer."""
    table = read_table(path)
    found = predict(model, table, leaders=1)
    return np.mean(np.array(found.names)[found.leaders[:, 0]] == table.column("diagnosis").cells())


def measure(path, interviews, seed, folder):
    table = read_table(path)
    order = np.random.default_rng(seed).permutation(len(table))[: STUDY + interviews + MOST_TESTED]
    patients = [dict(zip(table.names, cells, strict=True)) for cells in table.cells(order)]
    seen, unseen = patients[STUDY : STUDY + interviews], patients[STUDY + interviews :]
    study, forms = write_patients(folder / "study.csv", patients[:STUDY]), write_patients(folder / "forms.csv", seen)
    first, store = core.train(study), CaseStore(folder / "cases")
    see_patients(first, seen, store)
    export_cases(folder / "export.csv", store, first)
    models = first, core.train([study, folder / "export.csv"]), core.train([study, forms])
    tested = write_patients(folder / "unseen.csv", unseen)
    return [100 * right(model, tested) for model in models]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--interviews", type=int, default=1200)
    parser.add_argument("--repeats", type=int, default=1, help="random splits to average over")
    options = parser.parse_args()
    added = f"+ {options.interviews:,}"
    headings = f"{STUDY} cases", f"{added} interviews of {QUESTIONS} questions", f"{added} whole forms"
    print("| Right with every answer, % |", *(f"{heading} |" for heading in headings))
    for path in options.tables:
        results = []
        for seed in range(options.repeats):
            with TemporaryDirectory() as folder:
                results.append(measure(path, options.interviews, seed, Path(folder)))
        print(f"| {path.name.split('.')[0]} |", *(f"{mean:.1f} |" for mean in np.mean(results, axis=0)), flush=True)


if __name__ == "__main__":
    main()
