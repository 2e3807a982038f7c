"""`nextdx evaluate`: a finished model on a new table."""

from argparse import ArgumentParser
from pathlib import Path

from core.files.model_file import load
from core.progress import Stage
from core.tables.loading import read_table
from core.workflows.evaluate import check_model
from desktop_app.cli.results import save_report, show_validation
from desktop_app.cli.table_flags import add_data, add_groups, read_options
from desktop_app.support.console import check_output, prepare_for_pdf, showing_progress, tell


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add_data(parser)
    add("--target", metavar="COLUMN", help="the diagnosis column (default: the one that holds the model's diagnoses)")
    add_groups(parser)
    add("--json", action="store_true", help="print the whole validation as JSON")
    add("-o", "--output", type=Path, metavar="REPORT.pdf", help="also write the validation report")
    options = parser.parse_args(arguments)
    if options.output:
        check_output(options.output, [".pdf"], [options.model, options.data])
        prepare_for_pdf()
    model = load(options.model)
    with showing_progress() as progress:
        table = read_table(options.data, read_options(options), progress.part(0, 0.2, Stage.READING))
        checked = check_model(model, table, options.target, options.patient, options.site, progress.part(0.2, 1))
    tell(*checked.notes)
    if options.output:
        save_report(model, checked.validation, options.output)
    show_validation(checked.validation, options.json)
