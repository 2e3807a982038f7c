import pytest

from core.support.phrases import bits, listing, percent, plural, share, shorten


@pytest.mark.parametrize(
    ("probability", "text"),
    [(0, "<1%"), (0.0099, "<1%"), (0.01, "1%"), (0.624, "62%"), (0.99, "99%"), (0.9901, ">99%"), (1, ">99%")],
)
def test_a_probability_is_never_impossible_or_certain(probability, text):
    assert percent(probability) == text


def test_a_counted_share_is_0_or_100_only_when_it_is():
    assert [share(part, 1000) for part in (0, 1, 500, 999, 1000)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_a_little_information_is_not_shown_as_none():
    assert [bits(amount) for amount in (0, 0.001, 0.414)] == ["0.00", "<0.01", "0.41"]


def test_plurals():
    assert [plural(1, "case"), plural(1250, "case"), plural(0, "diagnosis"), plural(2, "copy", "copies")] == [
        "1 case",
        "1,250 cases",
        "0 diagnoses",
        "2 copies",
    ]


def test_lists():
    assert [listing(items, 3) for items in ("", "a", "ab", "abc", "abcde")] == [
        "",
        "a",
        "a and b",
        "a, b and c",
        "a, b, c and 2 more",
    ]


def test_shortening():
    assert [shorten("one\n two", 7), shorten("one two three", 9)] == ["one two", "one two…"]
