"""`nextdx evaluate`: a finished model on a new table."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from core.files.model_file import load
from core.model import Model
from core.progress import Progress
from core.tables.loading import read_tables
from core.tables.table import Table
from core.workflows.evaluate import Roles, check_model
from desktop_app.cli.results import save_dossier, show_dossier
from desktop_app.cli.table_flags import add_data, add_groups, read_options
from desktop_app.support.console import check_output, prepare_for_pdf, showing_progress, tell


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    options = parse_check(parser, arguments, ["model"])
    model = load(options.model)
    with showing_progress() as progress:
        table = read_for([model], options, progress.part(0, 0.2))
        checked = check_model(model, table, roles_of(options), progress.part(0.2, 1))
    tell(*checked.notes)
    if options.output:
        save_dossier(checked.dossier, options.output)
    show_dossier(checked.dossier, options.json)


def parse_check(parser: ArgumentParser, arguments: list[str], models: Sequence[str]) -> Namespace:
    """Adds the table and the flags, after the arguments that name the `models`."""
    add = parser.add_argument
    add_data(parser, several=True)
    add("--target", metavar="COLUMN", help="the diagnosis column (default: the one that holds the model's diagnoses)")
    add_groups(parser)
    add("--subgroup", action="append", default=[], metavar="COLUMN", help="also report by this column; repeatable")
    add("--json", action="store_true", help="print every figure as JSON")
    add("-o", "--output", type=Path, metavar="REPORT.pdf", help="also write the validation report")
    options = parser.parse_args(arguments)
    if options.output:
        check_output(options.output, [".pdf"], [*options.data, *(getattr(options, name) for name in models)])
        prepare_for_pdf()
    return options


def read_for(models: Sequence[Model], options: Namespace, progress: Progress) -> Table:
    known = [question.column for model in models for question in model.questions]
    return read_tables(options.data, read_options(options), progress, known=known)


def roles_of(options: Namespace) -> Roles:
    return Roles(options.target, options.patient, options.site or None, options.subgroup)
