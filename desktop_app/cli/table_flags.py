"""Flags that the commands for tables share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from core.tables.table import ReadOptions


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="CSV, Excel, ODS, SPSS, Stata or SAS")
    add = parser.add_argument_group("reading the table (each is worked out when not given)").add_argument
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="N", help="counted from 1")
    add("--separator", metavar="CHARACTER", help='such as ";", or "tab"')
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--decimal", choices=(".", ","), metavar="MARK", help='"." or ","')


def read_options(options: Namespace) -> ReadOptions:
    separator = "\t" if options.separator in ("tab", r"\t") else options.separator
    return ReadOptions(options.sheet, options.header_row, separator, options.encoding, options.decimal)


def add_groups(parser: ArgumentParser) -> None:
    parser.add_argument("--patient", metavar="COLUMN", help="the column that tells which rows are one patient's")
    parser.add_argument("--site", metavar="COLUMN", help="the column that tells each row's site")
