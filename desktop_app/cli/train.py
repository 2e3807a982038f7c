"""`nextdx train`: from a table, or a project, to a validated model."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, get_args

from core.files.model_file import SUFFIX, save
from core.files.project_file import Project, is_project
from core.support.phrases import plural
from core.tables.apply.preparing import Overrides, overridden
from core.tables.dictionary.codebook import Codebook
from core.tables.plan.choices import Rare
from core.tables.table import AUTOMATIC
from core.validation.schemes import FIELDS, KINDS, Scheme
from core.validation.sentences import describe_subtype
from core.workflows.project import model_warnings, open_unattended, project_of, train_project
from core.workflows.train import Trained
from desktop_app.cli.results import save_dossier, show_dossier
from desktop_app.cli.table_flags import add_data, add_groups, read_options
from desktop_app.support.console import check_output, prepare_for_pdf, show, show_json, showing_progress, tell

# A flag that is not given stays None, and so leaves a project's setting alone.
_ON: dict[str, Any] = {"action": "store_const", "const": True}
_OFF: dict[str, Any] = _ON | {"const": False}
_FOR_DIAGNOSES = ("scheme", "report", "subgroups", "rare", "complete")
_CODEBOOK = {
    "name": "each column's name",
    "wording": "the question",
    "codes": "the answers' codes, alone or with their labels",
    "labels": "the answers' labels, where they have a column of their own",
    "help": "help for the clinician",
}


def run(parser: ArgumentParser, arguments: list[str]) -> None:
    _add_arguments(parser)
    options = parser.parse_args(arguments)
    project = _project(parser, options)
    inputs = [*options.data, options.dictionary, *map(Path, filter(None, (*project.tables, project.scheme.test_file)))]
    check_output(options.output, [SUFFIX], inputs, any_new=True)
    if options.report:
        check_output(options.report, [".pdf"], [*inputs, options.output])
        prepare_for_pdf()
    options.codebook = _codebook(parser, options)
    given = Overrides(**{field.name: getattr(options, field.name) for field in fields(Overrides)})
    with showing_progress() as progress:
        prepared = open_unattended(project, given, progress)
    tell(*prepared.notes)
    with showing_progress() as progress:
        built = train_project(prepared.table, replace(project, plan=prepared.plan), progress)
    tell(*built.notes)
    trained = built.trained
    model = trained.model
    save(model, options.output)
    kinds = plural(len(model.diagnoses), "group" if model.training.grouped else "diagnosis")
    tell(f"Saved {options.output}: {kinds} and {plural(len(model.questions), 'question')}.")
    tell(*(f"Warning: {warning}" for warning in model_warnings(model, project)))
    if trained.validation is None:
        _show_groups(trained, options.json)
        return
    if options.report:
        save_dossier(built.dossier, options.report)
    show_dossier(built.dossier, options.json)


def _add_arguments(parser: ArgumentParser) -> None:
    add_data(parser, several=True)
    parser.epilog = (
        "Several tables are read as one. The first DATA may be a saved project, whose settings then hold wherever no "
        "flag is given; tables named after it take the place of its own."
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add("--target", metavar="COLUMN", help="the column that holds the diagnosis")
    add("--groups", action="store_true", help="there is no diagnosis: find groups of similar cases")
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help=f"the model to write, such as skin{SUFFIX}")
    add("--dictionary", type=Path, metavar="FILE", help="wording and rules: NextDx's, REDCap's or an XLSForm")
    add_groups(parser)
    add("--separate-rows", dest="copies", **_OFF, help="rows that are alike are different patients, not copies")
    add("--rare", choices=get_args(Rare), help="diagnoses with under five patients (default: pool)")
    add("--complete", **_ON, help="every patient has one of the table's diagnoses, so none has something else")
    add("--name", help="the model's name, as clinicians will see it")
    add("--report", type=Path, metavar="FILE.pdf", help="also write the validation report")
    add("--json", action="store_true", help="print the whole validation as JSON")
    add = parser.add_argument_group("any other codebook as the dictionary: its heading for").add_argument
    for part, holds in _CODEBOOK.items():
        add(f"--codebook-{part}", metavar="HEADING", help=holds)
    add = parser.add_argument_group("training").add_argument
    add("--seed", type=int, metavar="N", help="the same seed gives the same model (default: 0)")
    add("--components", type=int, metavar="N", help="of each diagnosis, or the number of groups (default: chosen)")
    add("--runs", type=int, metavar="N", help="EM runs to pool (default: chosen)")
    add("--uncalibrated", dest="calibrate", **_OFF, help="use Bayes' rule as it stands, without evidence weights")
    add, default = parser.add_argument_group("validation").add_argument, Scheme()
    add("--scheme", choices=list(KINDS), metavar="KIND", help=f"{', '.join(KINDS)} (default: {default.kind})")
    add("--folds", type=int, metavar="K", help=f"(default: {default.folds})")
    add("--leave-out", type=int, metavar="P", help=f"for leave-p-out (default: {default.leave_out})")
    add("--repeats", type=int, metavar="N", help=f"for subsampling (default: {default.repeats})")
    add("--test-share", type=float, metavar="SHARE", help=f"for subsampling (default: {default.test_share})")
    add("--subgroup", dest="subgroups", action="append", metavar="COLUMN", help="also report by this column")
    add("--test-file", metavar="FILE", help="validate on this table")


def _project(parser: ArgumentParser, options: Namespace) -> Project:
    """A saved project, or a new one for a table, with the flags' settings in place of its own."""
    if not (is_project(options.data[0]) or options.target or options.groups):
        parser.error("a table needs --target COLUMN, or --groups")
    reading = {name: value for name, value in vars(read_options(options)).items() if value != getattr(AUTOMATIC, name)}
    project = project_of(options.data)
    training = {name: getattr(options, name) for name in ("seed", "components", "runs", "calibrate")}
    return replace(
        project,
        options=overridden(project.options, **reading),
        training=overridden(project.training, **training),
        scheme=_scheme(parser, options, project),
        facts=overridden(project.facts, name=options.name),
    )


def _codebook(parser: ArgumentParser, options: Namespace) -> Codebook | None:
    headings = {part: heading for part in _CODEBOOK if (heading := getattr(options, f"codebook_{part}"))}
    if headings and not (options.dictionary and "name" in headings):
        parser.error("a codebook needs both --dictionary and --codebook-name")
    return Codebook(**headings) if headings else None


def _scheme(parser: ArgumentParser, options: Namespace, project: Project) -> Scheme:
    """A scheme's own flag is enough to choose it, and no flag is silently ignored."""
    names = [field.name for field in fields(Scheme) if field.name != "kind"]
    given = {name: value for name in names if (value := getattr(options, name)) is not None}
    groups = options.groups or not (options.target or project.plan.target)
    if groups and (given or any(getattr(options, name) for name in _FOR_DIAGNOSES)):
        parser.error("groups have no right answer, so they take no validation flags, --report, --rare or --complete")
    kinds = [kind for kind in KINDS if options.scheme in (None, kind) and set(given) <= set(FIELDS[kind])]
    if not kinds:
        flags = [f"--scheme {options.scheme}"] * bool(options.scheme) + [f"--{n.replace('_', '-')}" for n in given]
        parser.error(f"{' and '.join(flags)} do not go together")
    kind = project.scheme.kind if project.scheme.kind in kinds else kinds[0]
    return overridden(project.scheme, kind=kind, **given)


def _show_groups(trained: Trained, as_json: bool) -> None:
    if as_json:
        show_json({"groups": [asdict(subtype) for subtype in trained.subtypes]})
        return
    show("Groups have no right answer, so there is no accuracy to report.")
    for group, subtype in zip(trained.model.diagnoses, trained.subtypes, strict=True):
        show(f"  {group.name}, {plural(group.cases, 'case')}: {describe_subtype(subtype)}")
