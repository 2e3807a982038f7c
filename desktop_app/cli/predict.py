"""`nextdx predict`: the leading diagnoses of every row."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from core.files.model_file import load
from core.progress import Stage
from core.support.phrases import plural, shorten
from core.workflows.predict import LEADERS, predict, read_new_table, save_predictions
from core.workflows.shares import Shares, save_shares, share_text
from desktop_app.cli.table_flags import add_data, read_options
from desktop_app.support.console import check_output, columns, prepare_for_pdf, show, showing_progress, tell

_TABLES, _PICTURES = (".csv", ".tsv", ".xlsx"), (".png", ".pdf", ".svg")
_BAR_LETTERS = 30


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add_data(parser)
    add("-o", "--output", type=Path, required=True, metavar="OUT.csv", help="the table to write: .csv, .tsv or .xlsx")
    add("--top", type=int, default=LEADERS, metavar="N", help=f"diagnoses for each row (default: {LEADERS})")
    add("--keep", action="append", default=[], metavar="COLUMN", help="a column to copy, besides the identifiers")
    add("--shares", type=Path, metavar="S.csv", help="also write the population's share of each diagnosis")
    add("--chart", type=Path, metavar="S.png", help="also draw those shares: .png, .pdf or .svg")
    options = parser.parse_args(arguments)
    check_output(options.output, _TABLES, [options.model, options.data])
    if options.shares:
        check_output(options.shares, _TABLES, [options.model, options.data, options.output])
    if options.chart:
        check_output(options.chart, _PICTURES, [options.model, options.data])
    model = load(options.model)
    with showing_progress() as progress:
        reading = replace(read_options(options), every_digit=bool(options.keep))
        table = read_new_table(model, options.data, reading, progress.part(0, 0.3, Stage.READING))
        predictions = predict(model, table, progress.part(0.3, 0.8), options.top, tuple(options.keep))
        save_predictions(predictions, options.output, progress.part(0.8, 1))
    tell(*predictions.notes, f"Saved {options.output}: {plural(len(predictions), 'row')}.")
    if options.shares or options.chart:
        _give_shares(predictions.shares, options.shares, options.chart)


def _give_shares(shares: Shares, table: Path | None, chart: Path | None) -> None:
    if table:
        save_shares(shares, table)
    if chart:
        prepare_for_pdf()
        from desktop_app.charts.shares import save_shares_chart

        save_shares_chart(shares, chart)
    largest = max(share.value for share in shares.estimates.values())
    bars = [
        (shorten(name, 40), share_text(share), "#" * round(_BAR_LETTERS * share.value / largest))
        for name, share in shares.estimates.items()
    ]
    show("Share of each diagnosis", *columns(bars), "", shares.caption)
    tell(*(f"Saved {path}" for path in (table, chart) if path))
