import msgspec
import numpy as np
import pytest

from core.errors import InputError
from core.training.folds import training_places
from core.validation.schemes import FIELDS, KINDS, Scheme, make_folds
from tests.builders import cases_from, choice


def table(labels, **groups):
    return cases_from([choice("fever")], np.zeros((len(labels), 1)), labels, **groups)


def test_folds_hold_each_case_out_once_and_keep_the_mix():
    labels = np.repeat([0, 1, 2, -1], [50, 20, 5, 7])
    folds = make_folds(table(labels), Scheme()).held_out
    assert sorted(np.concatenate(folds)) == list(range(75))
    assert [np.bincount(labels[fold]).tolist() for fold in folds] == [[10, 4, 1]] * 5


def test_rows_without_a_diagnosis_are_always_there_to_learn_from():
    cases = table([0, 1, 0, 1, -1, -1])
    assert all({4, 5} <= set(training_places(cases, fold)) for fold in make_folds(cases, Scheme()).held_out)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "test-file"])
def test_a_patient_is_never_on_both_sides(kind):
    rng = np.random.default_rng(0)
    patients = rng.integers(25, size=70)
    cases = table(rng.integers(-1, 3, size=70), patients=patients, sites=rng.integers(4, size=70))
    for fold in make_folds(cases, Scheme(kind)).held_out:
        training = training_places(cases, fold)
        assert len(fold) and len(training)
        assert not set(patients[fold]) & set(patients[training])


def test_all_of_a_patients_rows_are_in_one_fold():
    patients = np.arange(60) % 20
    folds = make_folds(table(patients % 2, patients=patients), Scheme()).held_out
    assert all(np.unique(patients[fold], return_counts=True)[1].tolist() == [3] * 4 for fold in folds)


def test_leave_p_out_tries_every_choice():
    folds = make_folds(table([0, 1] * 3), Scheme("leave-p-out", leave_out=2)).held_out
    assert len({tuple(fold) for fold in folds}) == len(folds) == 15
    assert [fold.tolist() for fold in make_folds(table([0, 1, 1]), Scheme("leave-one-out")).held_out] == [[0], [1], [2]]


def test_sub_samples_differ_keep_the_mix_and_follow_the_seed():
    labels, scheme = np.repeat([0, 1], [60, 40]), Scheme("subsampling", repeats=4, test_share=0.25)
    folds = make_folds(table(labels), scheme, seed=3).held_out
    assert len({tuple(fold) for fold in folds}) == 4
    assert [np.bincount(labels[fold]).tolist() for fold in folds] == [[15, 10]] * 4
    assert np.array_equal(folds, make_folds(table(labels), scheme, seed=3).held_out)


@pytest.mark.parametrize(("count", "folds"), [(3, 3), (30, 10)])
def test_a_held_out_site_is_wholly_unseen(count, folds):
    sites = np.arange(90) % count
    cases = table(np.r_[np.arange(80) % 2, [-1] * 10], sites=sites)
    held_out = make_folds(cases, Scheme("site")).held_out
    assert len(held_out) == folds
    assert all(not set(sites[fold]) & set(sites[training_places(cases, fold)]) for fold in held_out)


@pytest.mark.parametrize(
    ("cases", "scheme", "message"),
    [
        (table([0, 1] * 500), Scheme("leave-p-out", leave_out=3), "over 5,000 models"),
        (table([0, 1]), Scheme("leave-p-out"), "leaves none"),
        (table([0, 1]), Scheme("site"), "needs a site column"),
        (table([0, 1], sites=np.zeros(2, int)), Scheme("site"), "one site"),
        (table([0, 1], sites=np.arange(2), patients=np.zeros(2, int)), Scheme("site"), "two patients"),
        (table([0, 1]), Scheme("test-file"), "needs that file"),
    ],
)
def test_a_scheme_that_does_not_suit_the_table_is_refused(cases, scheme, message):
    with pytest.raises(InputError, match=message):
        make_folds(cases, scheme)


@pytest.mark.parametrize("fields", [{"kind": "x"}, {"folds": 1}, {"repeats": 0}, {"test_share": 1}])
def test_impossible_settings_are_refused(fields):
    with pytest.raises(InputError):
        Scheme(**fields)


def test_a_scheme_can_be_stored():
    scheme = Scheme("subsampling", repeats=3)
    assert msgspec.json.decode(msgspec.json.encode(scheme), type=Scheme) == scheme
    assert FIELDS.keys() == KINDS.keys()
