"""`nextdx adapt`: a model recalibrated on a few confirmed local cases."""

from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path

from core.facts import HOLDS_PATIENT_DATA
from core.files.model_file import SUFFIX, load, save
from core.workflows.adapt import adapt
from desktop_app.cli.evaluate import read_for
from desktop_app.cli.table_flags import add_data
from desktop_app.support.console import check_output, show, show_json, showing_progress, tell


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL")
    add_data(parser, several=True)
    add("-o", "--output", type=Path, required=True, metavar="LOCAL", help=f"the model to write, such as local{SUFFIX}")
    add("--target", metavar="COLUMN", help="the diagnosis column (default: the one that holds the model's diagnoses)")
    add("--patient", metavar="COLUMN", help="the column that tells which rows are one patient's")
    add("--seed", type=int, default=0, metavar="N", help="deals the cases into folds (default: 0)")
    add("--json", action="store_true", help="print the cross-validated figures as JSON")
    options = parser.parse_args(arguments)
    if options.seed < 0:
        parser.error("--seed takes a number from 0")
    check_output(options.output, [SUFFIX], [options.model, *options.data], any_new=True)
    model = load(options.model)
    with showing_progress() as progress:
        table = read_for([model], options, progress.part(0, 0.3))
        adapted = adapt(model, table, options.target, options.patient, options.seed, progress.part(0.3, 1))
    save(adapted.model, options.output)
    tell(*adapted.notes, f"Saved {options.output}{'' if adapted.changed else ', unchanged'}.")
    if model.training.holds_patient_data:
        tell(HOLDS_PATIENT_DATA)
    if options.json:
        show_json({"changed": adapted.changed, **asdict(adapted.figures)})
    else:
        show(f"{adapted.verdict} {adapted.evidence}")
