"""The words for each way in which a sheet's shape can be in doubt."""

from dataclasses import replace
from typing import Any

from core.tables.decisions import Alternative, Decision, Topic
from core.tables.table import ReadOptions, Table

Choices = dict[str, dict[str, Any]]
"""For each alternative that is on offer, the options that it sets."""

_ROWS = Alternative("rows", "Each row is a case", "Each row is read as a case.", "use --case-column none")

TWINS = Topic(
    "twins",
    "Are the columns called {columns} different questions?",
    "Columns {letters} share a name. If one is a copy or is misnamed, mend the header.",
    (Alternative("number", "Number them", 'The second has "(2)" after its name.', "use --number-twins"),),
)
FILL_DOWN = Topic(
    "fill-down",
    'Does a blank in {columns} mean "as above"?',
    "Each value is written once, at the top of a block of rows.",
    (
        Alternative("above", "As above", "Blanks take the value above them.", "use --fill-down COLUMN"),
        Alternative("blank", "Blank", "Blanks stay blank.", "use --fill-down none"),
    ),
)
FINDINGS = Topic(
    "findings",
    "Is there a row for each finding?",
    'The {rows:,} rows list the findings in "{finding}" for {cases:,} values of {columns}.',
    (
        Alternative(
            "cases",
            "Put each case's rows together",
            "They are read as {cases:,} cases.",
            "use --case-column COLUMN with --finding-column COLUMN",
        ),
        _ROWS,
    ),
)
RECORDS = Topic(
    "records",
    "Are the rows of one {columns} one case?",
    "{rows:,} rows belong to {cases:,} records. Columns that a record fills more than once: {repeated}.",
    (
        Alternative(
            "first", "One case, first answers", "A record is one case, with its first answers.", "use --visits first"
        ),
        Alternative(
            "last", "One case, last answers", "A record is one case, with its last answers.", "use --visits last"
        ),
        Alternative(
            "each",
            "Each visit is a case",
            "Each visit is a case, and shares what its record holds only once.",
            "use --visits each",
        ),
        _ROWS,
    ),
)
SLOTS = Topic(
    "slots",
    "Are {columns} one list?",
    "They hold the same words, in any order.",
    (
        Alternative("list", "One list", "Each word is a yes/no question.", "use --slots COLUMN for each"),
        Alternative("apart", "Separate questions", "Each column is a question.", "use --slots none"),
    ),
)
COUNTS = Topic(
    "counts",
    "Does {columns} say how many cases a row stands for?",
    "It holds whole numbers, which add up to {cases:,}, and {evidence}.",
    (
        Alternative(
            "cases",
            "A count of cases",
            "The {rows:,} rows are read as {cases:,} cases.",
            "use --count-column {columns}",
        ),
        Alternative("question", "A question", "Each row is one case.", "use --count-column none"),
    ),
)


def decided(
    table: Table,
    topic: Topic,
    columns: tuple[str, ...],
    taken: str,
    safe: bool,
    choices: Choices,
    **values: object,
) -> Table:
    """With one more decision."""

    def settle(options: ReadOptions, code: str) -> ReadOptions:
        return replace(options, **choices[code])

    offered = replace(topic, alternatives=tuple(each for each in topic.alternatives if each.code in choices))
    return replace(table, decisions=(*table.decisions, Decision(offered, columns, taken, safe, settle, values)))
