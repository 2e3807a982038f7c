"""SPSS, Stata and SAS files, with their variable labels, value labels and declared missing codes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from core.errors import TableError
from core.progress import Progress
from core.tables.formats.dates import with_dates
from core.tables.shapes.gathering import cell_text, check_size, gather, plain_cells
from core.tables.table import Column, ReadOptions, Table

_READERS: dict[str, Any] = {"SPSS": pyreadstat.read_sav, "Stata": pyreadstat.read_dta, "SAS": pyreadstat.read_sas7bdat}
_BATCH_CELLS = 1 << 20
_MOST_BATCHES = 20
"""Each batch passes over the rows before it again."""


def read_labelled(path: Path, program: str, options: ReadOptions, progress: Progress) -> Table:
    def read(**settings: object) -> Any:
        with path.open("rb") as file:
            return _READERS[program](
                file,
                output_format="dict",
                user_missing=True,
                disable_datetime_conversion=True,
                encoding=options.encoding,
                **settings,
            )

    def rows() -> Iterator[Sequence[Hashable]]:
        size, done = max(_BATCH_CELLS // len(names), expected // _MOST_BATCHES + 1), 0
        while not expected or done < expected:
            progress.report(done / expected if expected else 0)
            batch, found = read(row_offset=done, row_limit=size)
            for name in names:
                missing[name].update(map(cell_text, found.missing_user_values.get(name, ())))
            yield from zip(*(plain_cells(batch[name]) for name in names), strict=True)
            if len(batch[names[0]]) < size:
                return
            done += size

    try:
        _, about = read(metadataonly=True)
        expected, names = about.number_rows or 0, about.column_names
        check_size(path, expected, len(names))
        missing: dict[str, set[str]] = {name: set() for name in names}
        cells = gather(path, rows(), len(names), options.every_digit) if names else []
        catalog = _catalog(path) if program == "SAS" else None
        label_sets = about.value_labels | (_catalog_labels(catalog, options) if catalog else {})
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise TableError(
            f"{path.name} could not be read as a {program} file ({error}). Choose its encoding, or export it again."
        ) from None
    if not cells or not (count := len(cells[0].index)):
        raise TableError(f"{path.name} has no rows. Choose a table with a row for each case.")
    built = (replace(column, name=name) for name, column in zip(names, cells, strict=True))
    described = (_described(column, about, label_sets, missing[column.name]) for column in built)
    columns = tuple(with_dates(c, program, about.original_variable_types.get(c.name) or "") for c in described)
    labelled = catalog and any(column.value_labels for column in columns)
    notes = (f"Value labels were taken from {catalog.name}.",) if catalog and labelled else ()
    understood = replace(options, sheet=None, header_row=None, header_rows=None, separator=None)
    return Table(path, columns, np.arange(count) + 1, understood, notes=notes)


def _catalog(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own: one of the same name, `formats`, or the only one there."""
    found = {file.stem.lower(): file for file in path.parent.iterdir() if file.suffix.lower() == ".sas7bcat"}
    only = next(iter(found.values())) if len(found) == 1 else None
    return found.get(path.stem.lower()) or found.get("formats") or only


def _catalog_labels(catalog: Path, options: ReadOptions) -> Any:
    with catalog.open("rb") as file:
        return pyreadstat.read_sas7bcat(file, output_format="dict", encoding=options.encoding)[1].value_labels


def _described(column: Column, about: Any, label_sets: Any, missing: set[str]) -> Column:
    labels = label_sets.get(about.variable_to_label.get(column.name), {})
    for span in about.missing_ranges.get(column.name, ()):
        if isinstance(span["lo"], str):
            missing.add(span["lo"].strip())
        else:
            inside = (span["lo"] <= column.numbers) & (column.numbers <= span["hi"])
            missing.update(column.texts[place] for place in np.flatnonzero(inside))
            missing.update(cell_text(code) for code in labels if span["lo"] <= code <= span["hi"])
            if span["lo"] == span["hi"]:
                missing.add(cell_text(span["lo"]))
    if "float" in about.readstat_variable_types.get(column.name, "") and not column.rounded:
        # Single precision: 37.1 arrives as 37.0999984741211.
        pairs = zip(column.texts, column.numbers, strict=True)
        column = column.respelled(text if np.isnan(n) else cell_text(float(str(np.float32(n)))) for text, n in pairs)
    return replace(
        column,
        label=(about.column_names_to_labels.get(column.name) or "").strip(),
        value_labels={cell_text(code).strip(): label.strip() for code, label in labels.items() if label.strip()},
        missing=frozenset(missing),
    )
