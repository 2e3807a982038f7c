import math
import random
from itertools import permutations

import pytest

from core.tables.plan.column_decisions import column_decisions
from tests.core.tables.samples import clinic, planned, with_column

PAIRS = [",".join(pair) for pair in permutations("12345", 2)]


@pytest.mark.parametrize(
    ("cells", "topic", "taken", "other", "text", "before", "after"),
    [
        (["x", ""], "blanks", "no", "unknown", "", 0, None),
        ([0] * 5 + list(range(70, 95)), "zeros", "unknown", "number", "0", None, 0),
        (["sterile"] * 6 + list(range(1, 25)), "words_among_numbers", "unknown", "zero", "sterile", None, 0),
        ([*PAIRS, *"12345"], "comma_codes", "option", "number", "1,2", 1, 1.2),
        ([0] * 15 + list(range(40, 190, 10)), "zeros", "number", "unknown", "0", 0, None),
        (["ja", "nein", "veit ekki"], "third_answer", "answer", "unknown", "veit ekki", 2, None),
        (["AA", "Aa", "aa"], "letter_case", "apart", "merged", "aa", 2, 0),
    ],
)
def test_each_decision_can_be_taken_either_way(tmp_path, cells, topic, taken, other, text, before, after):
    shuffled = random.Random(0).sample([str(cells[n % len(cells)]) for n in range(60)], 60)
    table, plan = planned(tmp_path, with_column(clinic(), "x", shuffled))
    for code, expected, following in ((taken, before, other), (other, after, taken), (taken, before, other)):
        (decision,) = column_decisions(table, plan)
        value = plan.entries[0].question.value_in(text)
        assert (decision.topic.code, decision.taken, None if math.isnan(value) else value) == (topic, code, expected)
        assert '"x"' in decision.text
        plan = decision.settle(plan, following)


def test_a_plain_table_leaves_nothing_to_decide(tmp_path):
    assert column_decisions(*planned(tmp_path, clinic())) == []
