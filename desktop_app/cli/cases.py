"""`nextdx cases`: this user's saved cases as a table."""

from argparse import ArgumentParser
from pathlib import Path

from core.files.model_file import load
from core.workflows.export_cases import export_cases
from core.workstation.case_store import CaseStore
from desktop_app.support.console import check_output, showing_progress, tell
from resources.examples import EXAMPLES


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="OUT.csv", help="the table to write: .csv, .tsv or .xlsx")
    add("--model", type=Path, metavar="MODEL", help="only the cases of this model and of its other builds")
    add("--references", action="store_true", help="add each case's reference and note, which may name the patient")
    options = parser.parse_args(arguments)
    check_output(options.output, [".csv", ".tsv", ".xlsx"], [options.model] if options.model else [])
    model, examples = options.model and load(options.model), [example.model for example in EXAMPLES]
    with showing_progress() as progress:
        exported = export_cases(options.output, CaseStore(), model, options.references, examples, progress)
    tell(f"Saved {options.output}: {exported.text}")
