"""`nextdx predict`: the leading diagnoses of every row."""

from argparse import ArgumentParser
from pathlib import Path

from core.files.model_file import load
from core.progress import Stage
from core.support.phrases import plural
from core.tables.loading import read_table
from core.workflows.predict import LEADERS, predict, save_predictions
from desktop_app.cli.table_flags import add_data, read_options
from desktop_app.support.console import check_output, showing_progress, tell


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add_data(parser)
    add("-o", "--output", type=Path, required=True, metavar="OUT.csv", help="the table to write: .csv, .tsv or .xlsx")
    add("--top", type=int, default=LEADERS, metavar="N", help=f"diagnoses for each row (default: {LEADERS})")
    add("--keep", action="append", default=[], metavar="COLUMN", help="a column to copy, besides the identifiers")
    options = parser.parse_args(arguments)
    check_output(options.output, [".csv", ".tsv", ".xlsx"], [options.model, options.data])
    model = load(options.model)
    with showing_progress() as progress:
        table = read_table(options.data, read_options(options), progress.part(0, 0.3, Stage.READING))
        predictions = predict(model, table, progress.part(0.3, 0.8), options.top, tuple(options.keep))
        save_predictions(predictions, options.output, progress.part(0.8, 1))
    tell(*predictions.notes, f"Saved {options.output}: {plural(len(predictions), 'row')}.")
