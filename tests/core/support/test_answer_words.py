import pytest

from core.support.answer_words import says_none_detected, says_unknown


@pytest.mark.parametrize(
    "text",
    [
        "Doesn't know",
        "Don’t Know",
        "dont_know",
        "I do not know",
        "Can't remember",
        "Refused to Answer",
        "Prefer not to say",
        "not reported\n    ",
        "Declined to answer",
        "DK/Refused",
        "Don't know / not sure",
        "9. Don't know",
        "Unknown (not asked)",
        "[Not assessed]",
        "NASK",
        "N/A\n    ",
        "Weiß nicht",
        "Ne sait pas",
        "No sabe/No contesta",
        "Não sabe",
        "不知道",
        "Не знаю",
    ],
)
def test_ways_of_saying_unknown(text):
    assert says_unknown(text)


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "none",
        "not applicable",
        "no response",
        "refused food",
        "fever of unknown origin",
        "no/unknown",
        "DK",
        "not detected\n    ",
        "don't know, ask Ines",
        "missing teeth",
        "not eating",
    ],
)
def test_answers_that_only_look_like_it(text):
    assert not says_unknown(text)


def test_stray_punctuation():
    assert all(
        map(says_unknown, ("Don´t know", "don`t know", "DONT KNOW!", "N/A - not asked", "UNKNOWN_VALUE", "DK (9)"))
    )


def test_ways_of_saying_none_detected():
    found = ("Negative", "neg.", "Not Detected", "undetectable", "<LOD", "BLQ", "no parasites seen", "négatif", "阴性")
    assert all(map(says_none_detected, found))
    assert not any(map(says_none_detected, ("detected", "positive", "not done", "None", "ND")))
