"""A file as a dictionary, whichever kind it is: ours, REDCap's, an XLSForm, or any other codebook."""

from os import PathLike
from pathlib import Path

from core.errors import InputError
from core.limits import MOST_DOCUMENT_BYTES
from core.progress import SILENT
from core.tables.dictionary.codebook import Codebook, UnknownDictionary, import_codebook
from core.tables.dictionary.importing import Imported
from core.tables.dictionary.own_rows import import_own, is_own
from core.tables.dictionary.redcap import import_redcap, is_redcap
from core.tables.dictionary.xlsform.questions import import_xlsform
from core.tables.dictionary.xlsform.sheets import SHEETS, is_xlsform, read_form
from core.tables.loading import read_cells, read_sheets
from core.tables.plan.choices import Plan
from core.tables.table import AUTOMATIC, Table

_LARGEST_DROPPED = 1 << 20
"""A larger file that is no XLSForm is taken for a table of cases, without being read twice."""


def import_dictionary(
    path: str | PathLike[str], table: Table, plan: Plan, codebook: Codebook | None = None
) -> Imported:
    """Whatever it does not describe stays as it is. Choose the diagnosis first, since it may name its codes."""
    sheets = {} if codebook else read_sheets(Path(path), SHEETS, MOST_DOCUMENT_BYTES)
    if is_xlsform(sheets):
        return import_xlsform(read_form(Path(path).name, sheets), table, plan)
    sheet = read_cells(Path(path), AUTOMATIC, SILENT, MOST_DOCUMENT_BYTES)
    if codebook:
        return import_codebook(sheet, codebook, table, plan)
    if is_redcap(sheet):
        return import_redcap(sheet, table, plan)
    if is_own(sheet):
        return import_own(sheet, table, plan)
    raise UnknownDictionary(sheet, table)


def is_dictionary(path: Path) -> bool:
    """Of a kind that is recognised, as opposed to a table of cases."""
    try:
        if is_xlsform(read_sheets(path, SHEETS[:1], MOST_DOCUMENT_BYTES)):
            return True
        sheet = read_cells(path, AUTOMATIC, SILENT, _LARGEST_DROPPED)
    except InputError:
        return False
    return is_redcap(sheet) or is_own(sheet, surely=True)
