"""A model's texts in other languages. Ids, codes and numbers are the same in all of them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from core.errors import AnswerError
from core.facts import Diagnosis
from core.question import Question, Translation
from core.support.phrases import listing

DEFAULT = "en"
"""Of texts whose dictionary does not name their language."""
UNNAMED = "default"
"""Of such texts, where the dictionary gives English as another language."""

# Forms often name a language without its code. Each line is a code, the language's own name, and other names.
_NAMES = {
    code: names
    for code, *names in (
        line.split(",")
        for line in """af,Afrikaans;am,አማርኛ,Amharic;ar,العربية,Arabic;bn,বাংলা,Bengali,Bangla;cs,Čeština,Czech
de,Deutsch,German;el,Ελληνικά,Greek;en,English;es,Español,Spanish;fa,فارسی,Persian,Farsi,Dari;fr,Français,French
ha,Hausa;he,עברית,Hebrew;hi,हिन्दी,Hindi;id,Bahasa Indonesia,Indonesian;it,Italiano,Italian;ja,日本語,Japanese
km,ខ្មែរ,Khmer;ko,한국어,Korean;my,မြန်မာ,Burmese;ne,नेपाली,Nepali;nl,Nederlands,Dutch;ny,Chichewa;pl,Polski,Polish
ps,پښتو,Pashto;pt,Português,Portuguese;ru,Русский,Russian;rw,Kinyarwanda;so,Soomaali,Somali;sw,Kiswahili,Swahili
ta,தமிழ்,Tamil;te,తెలుగు,Telugu;th,ไทย,Thai;tl,Tagalog,Filipino;tr,Türkçe,Turkish;uk,Українська,Ukrainian
ur,اردو,Urdu;vi,Tiếng Việt,Vietnamese;yo,Yorùbá;zh,中文,Chinese;zu,isiZulu,Zulu""".replace("\n", ";").split(";")
    )
}
_CODE = re.compile(r"([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)", re.IGNORECASE)


def language_code(text: str) -> str:
    """`French`, `Français (fr)` and `FR` are all fr. A language that is not known here goes by its name."""
    name, _, bracketed = (part.strip() for part in text.strip().removesuffix(")").partition("("))
    if code := _CODE.fullmatch(bracketed) or _CODE.fullmatch("" if len(name) == 3 and name.istitle() else name):
        return code[1].lower() + code[2].replace("_", "-")
    return next((code for code, names in _NAMES.items() if _bare(text) in map(_bare, names)), text.strip())


def language_name(code: str) -> str:
    """As its speakers write it."""
    language, _, region = code.partition("-")
    if language not in _NAMES:
        return code.capitalize() if code == UNNAMED else code
    return f"{_NAMES[language][0]} ({region})" if region else _NAMES[language][0]


def languages_of(questions: Sequence[Question], diagnoses: Sequence[Diagnosis]) -> tuple[str, ...]:
    """The default first."""
    found = [next((question.language for question in questions if question.language), DEFAULT)]
    for question in questions:
        found += [translation.language for translation in question.translations]
        found += [language for answer in question.answers for language, _ in answer.translations]
    found += [language for diagnosis in diagnoses for language, _ in diagnosis.translations]
    return tuple(dict.fromkeys(found))


def language_among(languages: Sequence[str], wanted: str) -> str:
    """By its code or its name. `pt` finds `pt-BR`, and the other way round."""
    code = language_code(wanted).lower()
    fitting = [each for each in languages if each.lower() == code]
    fitting += [each for each in languages if each.partition("-")[0] == code.partition("-")[0]]
    if not fitting:
        raise AnswerError(f'The model has no language "{wanted}". It has {listing(languages)}.')
    return fitting[0]


def translated_questions(questions: Sequence[Question], code: str) -> tuple[Question, ...]:
    return tuple(_translated(question, code) for question in questions)


def translated_diagnoses(diagnoses: Sequence[Diagnosis], code: str) -> tuple[Diagnosis, ...]:
    """Names tell diagnoses apart, so two that would share a translation keep their own names beside it."""
    names = [dict(diagnosis.translations).get(code) or diagnosis.name for diagnosis in diagnoses]
    return tuple(
        replace(diagnosis, name=name if names.count(name) == 1 else f"{name} ({diagnosis.name})")
        for diagnosis, name in zip(diagnoses, names, strict=True)
    )


def test_name(question: Question) -> str:
    """In the language of its wording. `question.test` is the same in all."""
    return _translation(question, question.language).test or question.test


def _translation(question: Question, code: str) -> Translation:
    return next((each for each in question.translations if each.language == code), Translation(code))


def _translated(question: Question, code: str) -> Question:
    texts = _translation(question, code)
    answers = tuple(
        # The default label stays among the translations, so that an answer given in it is still understood.
        replace(answer, label=label, translations=(*answer.translations, (question.language, answer.label)))
        if (label := dict(answer.translations).get(code))
        else answer
        for answer in question.answers
    )
    return replace(
        question,
        wording=texts.wording or question.wording,
        help=texts.help or question.help,
        other_words=texts.other_words or question.other_words,
        answers=answers,
        language=code,
    )


def _bare(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name.strip().casefold()) if not unicodedata.combining(c))
