"""`nextdx train`: from a table to a validated model."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields
from pathlib import Path

from core.facts import Facts
from core.files.model_file import SUFFIX, save
from core.progress import Stage
from core.support.phrases import plural
from core.tables.apply.preparing import prepare
from core.tables.loading import read_table
from core.training.settings import TrainingSettings
from core.validation.schemes import FIELDS, KINDS, Scheme
from core.validation.sentences import describe_subtype
from core.workflows.train import Trained, match_test_table, train_and_validate
from desktop_app.cli.results import save_report, show_validation
from desktop_app.cli.table_flags import add_data, add_groups, read_options
from desktop_app.support.console import check_output, prepare_for_pdf, show, show_json, showing_progress, tell

_READING = 0.09


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    _add_arguments(parser)
    options = parser.parse_args(arguments)
    scheme = _scheme(parser, options)
    settings = TrainingSettings(options.seed, options.components, options.runs, not options.uncalibrated)
    inputs = [options.data, options.dictionary, options.test_file]
    check_output(options.output, [SUFFIX], inputs, any_new=True)
    if options.report:
        check_output(options.report, [".pdf"], [*inputs, options.output])
        prepare_for_pdf()
    with showing_progress() as progress:
        reading = progress.part(0, _READING, Stage.READING)
        prepared = prepare(
            options.data,
            options.target,
            options.dictionary,
            options.patient,
            options.site,
            reading.part(0, 0.8),
            read_options(options),
        )
        tell(*prepared.notes)
        test = None
        if options.test_file:
            table = read_table(options.test_file, progress=reading.part(0.8, 0.95))
            match = match_test_table(table, prepared.cases, prepared.plan, reading.part(0.95, 1))
            tell(*(f"{options.test_file.name}: {note}" for note in match.notes))
            test = match.cases
        trained = train_and_validate(prepared.cases, settings, scheme, progress.part(_READING, 1), test)
    trained = trained.described(Facts(name=options.name))
    model = trained.model
    save(model, options.output)
    kinds = plural(len(model.diagnoses), "group" if model.training.grouped else "diagnosis")
    tell(f"Saved {options.output}: {kinds} and {plural(len(model.questions), 'question')}.")
    if trained.validation is None:
        _show_groups(trained, options.json)
        return
    if options.report:
        save_report(model, trained.validation, options.report)
    show_validation(trained.validation, options.json)


def _add_arguments(parser: ArgumentParser) -> None:
    add_data(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--target", metavar="COLUMN", help="the column that holds the diagnosis")
    add("--groups", action="store_true", help="there is no diagnosis: find groups of similar cases")
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help=f"the model to write, such as skin{SUFFIX}")
    add("--dictionary", type=Path, metavar="FILE", help="the questions' wording and rules; NextDx's or REDCap's")
    add_groups(parser)
    add("--name", default="", help="the model's name, as clinicians will see it")
    add("--report", type=Path, metavar="FILE.pdf", help="also write the validation report")
    add("--json", action="store_true", help="print the whole validation as JSON")
    add = parser.add_argument_group("training").add_argument
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same model (default: 0)")
    add("--components", type=int, metavar="N", help="of each diagnosis, or the number of groups (default: chosen)")
    add("--runs", type=int, metavar="N", help="EM runs to pool (default: chosen)")
    add("--uncalibrated", action="store_true", help="use Bayes' rule as it stands, without evidence weights")
    add, default = parser.add_argument_group("validation").add_argument, Scheme()
    add("--scheme", choices=list(KINDS), metavar="KIND", help=f"{', '.join(KINDS)} (default: {default.kind})")
    add("--folds", type=int, metavar="K", help=f"(default: {default.folds})")
    add("--leave-out", type=int, metavar="P", help=f"for leave-p-out (default: {default.leave_out})")
    add("--repeats", type=int, metavar="N", help=f"for subsampling (default: {default.repeats})")
    add("--test-share", type=float, metavar="SHARE", help=f"for subsampling (default: {default.test_share})")
    add("--test-file", type=Path, metavar="FILE", help="validate on this table")


def _scheme(parser: ArgumentParser, options: Namespace) -> Scheme:
    """A scheme's own flag is enough to choose it, and no flag is silently ignored."""
    names = [field.name for field in fields(Scheme) if field.name != "kind"]
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    if options.groups and (given or options.scheme or options.report):
        parser.error("groups have no right answer, so --groups takes no validation flags and no --report")
    kinds = [kind for kind in KINDS if options.scheme in (None, kind) and set(given) <= set(FIELDS[kind])]
    if not kinds:
        flags = [f"--scheme {options.scheme}"] * bool(options.scheme) + [f"--{n.replace('_', '-')}" for n in given]
        parser.error(f"{' and '.join(flags)} do not go together")
    given["test_file"] = str(options.test_file or "")
    return Scheme(kinds[0], **given)


def _show_groups(trained: Trained, as_json: bool) -> None:
    if as_json:
        show_json({"groups": [asdict(subtype) for subtype in trained.subtypes]})
        return
    show("Groups have no right answer, so there is no accuracy to report.")
    for group, subtype in zip(trained.model.diagnoses, trained.subtypes, strict=True):
        show(f"  {group.name}, {plural(group.cases, 'case')}: {describe_subtype(subtype)}")
