"""`nextdx compare`: two finished models on the same cases."""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from core.files.model_file import load
from core.workflows.evaluate import compare_models
from desktop_app.cli.evaluate import parse_check, read_for, roles_of
from desktop_app.cli.results import save_dossier, show_dossier
from desktop_app.support.console import showing_progress, tell


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("other", type=Path, metavar="OTHER", help="the model to hold it against")
    options = parse_check(parser, arguments, ["model", "other"])
    models, files = (load(options.model), load(options.other)), (options.model.name, options.other.name)
    with showing_progress() as progress:
        table = read_for(models, options, progress.part(0, 0.2))
        checked = compare_models(models, files, table, roles_of(options), progress.part(0.2, 1))
    tell(*checked.notes)
    if options.output:
        save_dossier(checked.dossier, options.output)
    show_dossier(replace(checked.dossier, validation=None, use=None), options.json)
