"""Flags that the commands for tables share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.tables.table import ReadOptions

_NONE = "none"


def add_data(parser: ArgumentParser, several: bool = False) -> None:
    formats = "CSV, Excel, ODS, SPSS, Stata, SAS or ARFF"
    parser.add_argument("data", type=Path, metavar="DATA", nargs="+" if several else None, help=formats)
    add = parser.add_argument_group("reading the table (each is worked out when not given)").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="N", help="counted from 1; 0 for none, which numbers the columns")
    add("--header-rows", type=int, metavar="N", help="how many rows the header takes")
    add("--separator", metavar="CHARACTER", help='such as ";", or "tab"')
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--decimal", choices=(".", ","), metavar="MARK", help='"." or ","')
    add("--number-twins", action="store_true", default=None, help='call a second column of one name "name (2)"')
    add = parser.add_argument_group(f'a row for each case (worked out too; "{_NONE}" turns a step off)').add_argument
    add("--where", action="append", default=[], metavar="RULE", help='keep rows such as "age >= 18" or "site = A|B"')
    add("--case-column", action="append", metavar="COLUMN", help="rows that agree in it are one case")
    add("--finding-column", metavar="COLUMN", help="names the finding, where there is a row for each")
    add("--value-column", metavar="COLUMN", help="that finding's answer")
    add(
        "--visits",
        choices=("first", "last", "each"),
        help="which of a case's repeated answers counts; each: all are cases",
    )
    add("--slots", action="append", metavar="COLUMN", help='columns that list findings, such as "Symptom*"')
    add("--count-column", metavar="COLUMN", help="how many cases each row stands for")
    add("--fill-down", action="append", metavar="COLUMN", help='a blank in it means "as above"')


def read_options(options: Namespace) -> ReadOptions:
    def several(names: list[str] | None) -> tuple[str, ...] | None:
        return None if names is None else tuple(name for name in names if name not in (_NONE, ""))

    def one(name: str | None) -> str | None:
        return "" if name == _NONE else name

    return ReadOptions(
        sheet=options.sheet,
        header_row=options.header_row,
        separator="\t" if options.separator in ("tab", r"\t") else options.separator,
        encoding=options.encoding,
        decimal=options.decimal,
        header_rows=options.header_rows,
        number_twins=options.number_twins,
        fill_down=several(options.fill_down),
        case_columns=() if options.finding_column == _NONE else several(options.case_column),
        finding_column=one(options.finding_column) or None,
        value_column=one(options.value_column),
        visits=options.visits,
        slots=several(options.slots),
        count_column=one(options.count_column),
        where=tuple(options.where),
    )


def add_groups(parser: ArgumentParser) -> None:
    parser.add_argument("--patient", metavar="COLUMN", help="the column that tells which rows are one patient's")
    parser.add_argument("--site", metavar="COLUMN", help="the column that tells each row's site")
