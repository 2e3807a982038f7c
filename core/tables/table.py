"""A file's cells as text, whatever its format."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from core.errors import TableError
from core.support.arrays import Flags, Floats, Ints
from core.support.cell_text import parse_number, spelling_key
from core.tables.decisions import Decision
from core.tables.vocabulary import quoted


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None
    """Counted from 1, as a spreadsheet shows it; 0 where there is no header."""
    separator: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    """Settles whether `1,234` and `1.234` are over a thousand."""
    header_rows: int | None = None
    """How many rows the header takes."""
    number_twins: bool | None = None
    """Whether columns may share a name, the second being called `name (2)`."""
    fill_down: tuple[str, ...] | None = None
    """Columns in which a blank means "as above"."""
    case_columns: tuple[str, ...] | None = None
    """Rows that agree in these columns are one case. Empty where each row is a case."""
    finding_column: str | None = None
    """Names the finding, where there is a row for each."""
    value_column: str | None = None
    """That finding's answer. Empty where only the findings that are present are listed."""
    visits: Literal["first", "last", "each"] | None = None
    """Which answer counts where a case has several; with "each", every visit is a case."""
    slots: tuple[str, ...] | None = None
    """Columns that together list a case's findings. `Symptom*` stands for all that begin so."""
    count_column: str | None = None
    """Says how many cases a row stands for. Empty where none does."""
    where: tuple[str, ...] = ()
    """Only rows that meet all of these are read, such as `age >= 18`."""
    every_digit: bool = False
    """Full-precision numbers stay as written, whatever memory that takes."""


AUTOMATIC = ReadOptions()


@dataclass(frozen=True, eq=False)
class Column:
    """Tables repeat few texts, so each is held, and later parsed, once."""

    name: str
    texts: tuple[str, ...]
    """Distinct, without surrounding spaces. Each occurs in some row."""
    index: Ints
    """(rows,) places in `texts`."""
    label: str = ""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    missing: frozenset[str] = frozenset()
    """Texts that the file declares to be missing values."""
    unnamed: bool = False
    """It has no header, and is called after its place."""
    listed: bool = False
    """Each cell is a list of findings, put together by the reader with `|` between them."""
    rounded: bool = False
    """Its many full-precision numbers were cut to the digits that can matter."""

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.index, minlength=len(self.texts))

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(spelling_key, self.texts))

    @cached_property
    def numbers(self) -> Floats:
        """For each text; NaN where it is no number."""
        return np.array([parse_number(text) for text in self.texts], dtype=float)

    @property
    def blanks(self) -> int:
        return int(self.counts[self.texts.index("")]) if "" in self.texts else 0

    def holds(self, text: str) -> Flags:
        """(rows,)"""
        found: Flags = self.index == self.texts.index(text) if text in self.texts else np.zeros(len(self.index), bool)
        return found

    def cells(self, places: Sequence[int] | Ints | None = None) -> list[str]:
        index = self.index if places is None else self.index[np.asarray(places, dtype=int)]
        return [self.texts[place] for place in index.tolist()]

    def take(self, kept: Flags | Ints) -> "Column":
        index = self.index[kept]
        occurs = np.bincount(index, minlength=len(self.texts)) > 0
        texts = tuple(self.texts[place] for place in np.flatnonzero(occurs).tolist())
        return replace(self, texts=texts, index=(np.cumsum(occurs) - occurs).astype(index_type(len(texts)))[index])

    def respelled(self, texts: Iterable[str]) -> "Column":
        """With a new text for each of `self.texts`; those that become equal are merged."""
        merged: dict[str, int] = {}
        places = [merged.setdefault(text, len(merged)) for text in texts]
        return replace(self, texts=tuple(merged), index=np.array(places, index_type(len(merged)))[self.index])


def index_type(texts: int) -> str:
    """The narrowest integer for places among so many texts, by numpy's letter for it."""
    return "B" if texts <= 1 << 8 else "H" if texts <= 1 << 16 else "i"


@dataclass(frozen=True, eq=False)
class Table:
    path: Path
    columns: tuple[Column, ...]
    rows: Ints
    """Row numbers as the analyst sees them in the file, in order. A case made of several rows has its first."""
    options: ReadOptions = AUTOMATIC
    """As understood. What does not apply to the format is None."""
    sheets: tuple[str, ...] = ()
    more_files: tuple[Path, ...] = ()
    """Those of the tables that were stacked under the first."""
    headers: tuple[str, ...] = ()
    """The sheet's own columns, before it was given a row for each case."""
    notes: tuple[str, ...] = ()
    """What the reader skipped or had to decide."""
    decisions: tuple[Decision[ReadOptions], ...] = ()
    """Where the sheet could be read in another shape."""
    counted: bool = False
    """Rows were multiplied by a count, so equal rows are different patients."""
    interviews: "Table | None" = None
    """Exports of saved cases that came with it. They are no whole forms, and take no part in its plan."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def files(self) -> tuple[str, ...]:
        """The names of all that were read, exports too."""
        own = tuple(path.name for path in (self.path, *self.more_files))
        return own if self.interviews is None else (*own, *self.interviews.files)

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def find(self, name: str) -> Column | None:
        """By its exact name, or else the one that differs only in case, spaces or underscores."""
        if self.options.header_row == 0 and name.isdecimal():
            name = f"Column {name}"
        return self._by_name.get(name) or self._by_key.get(name_key(name))

    def column(self, name: str) -> Column:
        if column := self.find(name):
            return column
        if len(labelled := [column for column in self.columns if name_key(column.label) == name_key(name) != ""]) == 1:
            return labelled[0]
        if self.options.header_row == 0:
            raise TableError(
                f'{self.path.name} has no header row, so it has no column "{name}". Its columns are numbered: name '
                f'one from "{self.names[0]}" to "{self.names[-1]}", or choose a header row (--header-row).'
            )
        close = difflib.get_close_matches(name, self.names, n=1)
        remedy = f'Did you mean "{close[0]}"?' if close else f"Choose one of {quoted(self.names)}."
        raise TableError(f'{self.path.name} has no column "{name}". {remedy}')

    def cells(self, places: Sequence[int] | Ints) -> list[list[str]]:
        return [list(row) for row in zip(*(column.cells(places) for column in self.columns), strict=True)]

    def take(self, kept: Flags | Ints) -> "Table":
        if kept.dtype == bool and kept.all():
            return self
        return replace(self, columns=tuple(column.take(kept) for column in self.columns), rows=self.rows[kept])

    def places_of(self, rows: Sequence[int] | Ints) -> Ints:
        return np.searchsorted(self.rows, np.asarray(rows, dtype=int))

    def first_row(self, column: Column, text: str) -> int:
        return int(self.rows[column.holds(text).argmax()])

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def _by_key(self) -> dict[str, Column | None]:
        found: dict[str, Column | None] = {}
        for column in self.columns:
            key = name_key(column.name)
            found[key] = None if key in found else column
        return found


def name_key(name: str) -> str:
    return spelling_key(name.replace("_", " "))
