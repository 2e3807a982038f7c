import math
import operator
import random

import msgspec
import numpy as np
import pytest

from core.conditions import Blank, Not, Selected
from core.files.migrations.conditions import upgrade_question
from core.question import Question
from core.questionnaire import Questionnaire, with_openers
from tests.builders import choice

RELATIONS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">=": operator.ge}


def format_1_states(conditions, values):
    """As the first release evaluated its lists of alternatives."""
    applies, excluded = [], []
    for alternatives in conditions:

        def holds(c, if_unknown):
            value = values[int(c["question"])]
            known = RELATIONS[c["relation"]](value, int(c["answer"]))
            return not excluded[int(c["question"])] and (if_unknown if math.isnan(value) else known)

        sure, possible = (any(all(holds(c, u) for c in terms) for terms in alternatives or [[]]) for u in (False, True))
        applies.append(sure)
        excluded.append(not possible)
    return applies, excluded


@pytest.mark.parametrize("seed", range(20))
def test_format_1_conditions_keep_their_meaning(seed):
    rng = random.Random(seed)

    def comparison(before):
        relation, answer = rng.choice(list(RELATIONS)), str(rng.randrange(3))
        return {"question": str(rng.randrange(before)), "relation": relation, "answer": answer}

    conditions = [
        [[comparison(place) for _ in range(rng.randint(1, 3))] for _ in range(rng.randint(0, 3) if place else 0)]
        for place in range(8)
    ]
    stored = [
        msgspec.to_builtins(choice(str(place), "0", "1", "2")) | {"condition": condition}
        for place, condition in enumerate(conditions)
    ]
    for question in stored:
        upgrade_question(question)
    questionnaire = Questionnaire(msgspec.convert(stored, tuple[Question, ...]))
    values = np.array([[rng.choice([0, 1, 2, math.nan]) for _ in range(8)] for _ in range(21)])
    expected = np.array([format_1_states(conditions, row) for row in values])
    for asked in (None, np.ones(values.shape, dtype=bool)):
        found = questionnaire.applicability(len(values), lambda place: values[:, place], asked)
        assert (found.applies == expected[:, 0]).all() and (found.excluded == expected[:, 1]).all()
    for row, (applies, excluded) in zip(values, expected, strict=True):
        found = questionnaire.applicability_for({str(p): None if v != v else str(int(v)) for p, v in enumerate(row)})
        assert (found.applies == applies).all() and (found.excluded == excluded).all()


FORM = (
    choice("consent"),
    choice("female", condition=(Selected("consent", "yes"),)),
    choice("pregnant", condition=(Selected("female", "yes"),)),
    choice("x-ray", condition=(Not(Selected("pregnant", "yes")),)),
    choice("unused", condition=(Not(Blank("female")),)),
)


def test_questions_that_only_open_others_are_asked_while_they_are_needed():
    questionnaire = Questionnaire(with_openers(FORM, {"x-ray"}))
    assert questionnaire.evidence.tolist() == [False, False, False, True]
    assert questionnaire.follow_ups[0].tolist() == [1, 2, 3]
    for answers, awaited, applies in [
        ({}, [1, 1, 1, 0], [1, 0, 0, 0]),
        ({"consent": "yes"}, [0, 1, 1, 0], [1, 1, 0, 0]),
        ({"consent": "yes", "female": "no"}, [0, 0, 0, 0], [1, 1, 0, 1]),
        ({"consent": "yes", "female": None}, [0, 0, 0, 0], [1, 1, 0, 1]),
        ({"pregnant": "no"}, [0, 0, 0, 0], [1, 0, 0, 1]),
    ]:
        found = questionnaire.applicability_for(answers)
        assert (found.awaited[0].tolist(), found.applies[0].tolist()) == (awaited, applies)


def test_in_a_table_a_filled_cell_counts_and_a_hidden_box_does_not():
    shown = (Selected("pain", "yes"),)
    questions = (choice("pain"), choice("side", condition=shown), choice("at___1", "0", "1", condition=shown, form="f"))
    values = np.array([[1, 0, 0], [0, 0, 0], [math.nan, 0, 0], [math.nan, 0, 1]])
    ignored = Questionnaire(questions).no_evidence(4, lambda place: values[:, place])
    assert ignored[:, 1:].tolist() == [[0, 0], [1, 1], [0, 1], [0, 0]]
