"""One column of a new table, read with a trained question. What it does not understand is unknown."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from core.errors import TableError
from core.question import Question
from core.support.arrays import Floats
from core.support.cell_text import decimal_mark, doubtful_mark, far_outside, format_number
from core.support.option_text import options_reader
from core.support.phrases import plural
from core.tables.columns.contents import Contents
from core.tables.columns.unknowns import codes_outside
from core.tables.columns.values import refusal, values_of, with_synonyms
from core.tables.table import Column, Table
from core.tables.vocabulary import quoted

_FEW_CELLS = 4
"""Too few to show that a whole column is written in another way."""


@dataclass(eq=False)
class NewColumns:
    table: Table
    lenient: bool
    """A column that is written in another way is then unknown throughout, where otherwise it is refused."""
    notes: list[str] = field(default_factory=list)
    _checked: set[Column] = field(default_factory=set)

    def read(self, question: Question, column: Column, seen: tuple[float, float] | None) -> Floats:
        """The value of each of the column's texts. `seen` is a number's range in training."""
        try:
            if question.option_of and column.name != question.id:
                return self._options(question, column)
            return self._answers(with_synonyms(question, column), column, seen)
        except TableError as error:
            if not self.lenient:
                raise
            self.notes.insert(0, f'Took all of "{column.name}" as unknown. {error}')
            return np.full(len(column.texts), np.nan)

    def _answers(self, question: Question, column: Column, seen: tuple[float, float] | None) -> Floats:
        values, refused = values_of(question, column)
        refused += self._settle_marks(question, column, values)
        if refused and not question.withheld:
            known = Contents.of(column).known
            strange = [place for place in refused if known[place]]
            if column.counts[strange].sum() > max(column.counts[known].sum() / 2, _FEW_CELLS):
                raise refusal(self.table, question, column, strange)
        declared = [column.texts.index(text) for text in column.missing if text in column.texts]
        codes = np.flatnonzero(codes_outside(values, *seen)).tolist() if seen else []
        values[declared] = np.nan
        if unknown := sorted({*refused, *codes}.difference(declared)):
            values[unknown] = np.nan
            texts = [column.texts[place] for place in unknown]
            cells, row = plural(int(column.counts[unknown].sum()), "cell"), self.table.first_row(column, texts[0])
            self.notes.append(f'Took {quoted(texts)} as unknown in {cells} of "{column.name}", as in row {row}.')
        if seen:
            self._check_range(column, values, seen)
        return values

    def _settle_marks(self, question: Question, column: Column, values: Floats) -> list[int]:
        """Where the table does not show whether 15,000 is 15, the past cases do. Gives those that stay in doubt."""
        if not question.scale or question.part_of or self.table.options.decimal:
            return []
        doubtful = []
        for place, text in enumerate(column.texts):
            if decimal_mark(text):
                return []
            if doubtful_mark(text) and not np.isnan(values[place]):
                doubtful.append(place)
        meanings = {place: question.scale.meanings(column.texts[place]) for place in doubtful}
        values[doubtful] = [found[0] for found in meanings.values()]
        return [place for place, found in meanings.items() if len(found) > 1]

    def _check_range(self, column: Column, values: Floats, seen: tuple[float, float]) -> None:
        """Fahrenheit, read by a model of Celsius, would give every patient a high fever."""
        far = far_outside(values, *seen)
        if not far.any():
            return
        count, first = int(column.counts[far].sum()), int(far[column.index].argmax())
        found = (
            f'"{column.name}" is far outside the past cases, which nearly all ran from {format_number(seen[0])} to '
            f"{format_number(seen[1])}, in {plural(count, 'cell')}, "
            f"as with {format_number(values[column.index[first]])} in row {self.table.rows[first]}."
        )
        if count > max(0.8 * column.counts[~np.isnan(values)].sum(), _FEW_CELLS):
            raise TableError(f"{found} Convert it to the model's unit, choose the decimal mark, or remove the column.")
        self.notes.append(f"{found} Check its unit and decimal mark.")

    def _options(self, question: Question, column: Column) -> Floats:
        values = values_of(replace(question, unknown=(*question.unknown, *column.missing)), column)[0]
        if column in self._checked:
            return values
        self._checked.add(column)
        reader, others, understood = options_reader(question.options), Counter[str](), False
        for place in np.flatnonzero(~Contents.of(column).unknown).tolist():
            named = reader.named_in(column.texts[place])
            understood |= bool(named.options)
            others.update(dict.fromkeys(named.others, int(column.counts[place])))
        found = [text for text, _ in others.most_common()]
        if not understood and others.total() > 5 * _FEW_CELLS and not self.lenient:
            raise TableError(
                f'"{column.name}" in {self.table.path.name} holds {quoted(found, 3)}, and none of the model\'s '
                f"options. Write them as {quoted(question.options)}, with | between them, or remove the column."
            )
        if found:
            self.notes.append(
                f'In "{column.name}", the model has no option {quoted(found)}. '
                "In such a cell, each option that it does not name is unknown."
            )
        return values
