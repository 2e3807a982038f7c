"""What is known of a model, on the console and on paper, for `train`, `evaluate` and `compare`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from core.support.phrases import plural, shorten
from core.validation.detail.groups import by_site, by_subgroup
from core.validation.dossier import Dossier
from core.validation.exhibits import contents
from core.validation.exhibits.exhibit import Exhibit
from core.validation.sentences import method_text
from desktop_app.support.console import columns, show, show_json, tell

_MOST_ROWS = 30
_LONGEST_CELL = 40
_LONGEST_LAST_CELL = 100


def show_dossier(dossier: Dossier, as_json: bool) -> None:
    if as_json:
        show_json(_as_json(dossier))
        return
    show(contents.headline(dossier), *(f"Warning: {warning}" for warning in contents.warning_texts(dossier)))
    for exhibit in contents.exhibits(dossier, contents.Medium.TERMINAL):
        show_exhibit(exhibit)


def show_exhibit(exhibit: Exhibit) -> None:
    rows, hidden = exhibit.rows[:_MOST_ROWS], len(exhibit.rows) - _MOST_ROWS
    if exhibit.header and rows:
        rows = [exhibit.header, *map(_shortened, rows)]
    rest = [f"  The PDF report and --json have {plural(hidden, 'more row')}."] if hidden > 0 else []
    show("", exhibit.title, *([f"  {exhibit.text}"] if exhibit.text else []), *columns(rows), *rest)


def save_dossier(dossier: Dossier, path: Path) -> None:
    from desktop_app.reports.validation import write_report

    write_report(dossier, path)
    tell(f"Saved {path}")


def _shortened(row: Sequence[str]) -> list[str]:
    return [*(shorten(cell, _LONGEST_CELL) for cell in row[:-1]), shorten(row[-1], _LONGEST_LAST_CELL)]


def _as_json(dossier: Dossier) -> dict[str, object]:
    found: dict[str, object] = {"headline": contents.headline(dossier)}
    if validation := dossier.validation:
        summary = asdict(validation.summary)
        found |= summary | {
            "method": method_text(validation.summary.method),
            "codes": {name: summary[name] for name in ("method", "warnings")},
            "calibration_error": validation.summary.calibration_error,
            "mistakes": list(map(asdict, validation.mistakes)),
            "sites": list(map(asdict, by_site(validation.scored))),
            "sites_when_unseen": list(map(asdict, by_site(validation.at_unseen_sites))),
            "subgroups": {name: list(map(asdict, groups)) for name, groups in by_subgroup(validation.scored).items()},
        }
    others = {"use": dossier.use, "comparison": dossier.comparison}
    return found | {"warnings": contents.warning_texts(dossier)} | {k: asdict(v) for k, v in others.items() if v}
