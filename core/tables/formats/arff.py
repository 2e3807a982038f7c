"""Weka's ARFF: a list of attributes, and then the rows."""

import re
from collections.abc import Iterable, Iterator

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{\s*({_QUOTED}|[^,}}]*))?", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*({_QUOTED}|[^,]*)")
_SPARSE_CELL = re.compile(rf"(\d+)\s+({_QUOTED}|[^,}}]*)")


def is_arff(top: Iterable[str]) -> bool:
    first = next((line for line in map(str.strip, top) if line and not line.startswith("%")), "")
    return first.lower().startswith("@relation")


def arff_rows(lines: Iterator[str]) -> tuple[int, Iterator[list[str]]]:
    """The number of the `@data` line, and a row for each line, with the attributes' names in place of that one."""
    names, defaults, number = [], [], 0
    for line in lines:
        number += 1
        if line.strip().lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            defaults.append(_unquoted(attribute[2] or "0"))

    def rows() -> Iterator[list[str]]:
        yield from [[]] * (number - 1)
        yield names
        for line in map(str.strip, lines):
            if line.startswith("{"):  # a sparse row leaves out zeros and first answers
                given = {int(at): _unquoted(cell) for at, cell in _SPARSE_CELL.findall(line)}
                yield [given.get(at, default) for at, default in enumerate(defaults)]
            else:
                yield [] if line[:1] in "%" else list(map(_unquoted, _CELL.findall(line)))

    return number, rows()


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if cell[:1] + cell[-1:] in ("''", '""') else cell
