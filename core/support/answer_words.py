"""The customary words for yes, no, nothing found and don't know, as spelling keys. The translations are a model's."""

import re

from core.support.cell_text import spelling_key


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(word.strip() for word in text.split(","))


YES_MARKS = vocabulary("y, t, j, 1, x, +")
NO_MARKS = vocabulary("n, f, 0, -")
"""Both may as well be grades or initials: `X` in a tumour's stage is not 1."""
YES = YES_MARKS | vocabulary(
    """yes, true, ✓, ✔, ☑, √, checked, present, positive, pos, ja, wahr, oui, vrai, sí, si, sì, sim, verdadero, ano,
    ya, evet, igen, kyllä, có, ndiyo, はい, 예, نعم, ใช่, tak, да, 是, 有"""
)
NO = NO_MARKS | vocabulary(
    """no, false, ☐, unchecked, absent, negative, neg, nein, falsch, non, faux, falso, não, nee, ne, nie, нет, 否, 无,
    tidak, hayır, nem, nej, nei, không, hapana, いいえ"""
)
SEXES = (vocabulary("f, female, woman"), vocabulary("m, male, man"))
SEX_WORDS = vocabulary("sex, gender, geschlecht, sexe, sexo, sesso, geslacht, pohlavi, kon, kjonn, пол, 性别")
"""In a header."""
NOTHING = vocabulary(
    """none, nil, never, nowhere, nothing, none of these, none of the above, no symptoms, keine, aucun, aucune, ninguno,
    ninguna, nenhum, nenhuma, nessuno, geen"""
)
NOT_APPLICABLE = vocabulary("not applicable, does not apply, inapplicable")

UNKNOWN = vocabulary(
    r"""na, n/a, n.a, <na>, nan, nat, null, (null), \n, ?, ??, ???, ., .., ..., -, --, ---, —, inf, -inf,
    #n/a, #na, #value!, #div/0!, #ref!, #name?, #num!, #null!, #nv, #wert!, #valeur!, unknown, unk, unkn, missing,
    (missing), (blank), missing data, missing value,
    unknown value, kann nicht sagen, unsure, unanswered, unrecorded, unreported, unavailable, untested,
    refused, refuse, refuses, refusal, nask, asku, navu, d/k, dontknow, asked but unknown, temporarily unavailable,
    unbekannt, nicht bekannt, k.a, k. a, keine angabe, keine angaben, weiss nicht, weiss ich nicht, verweigert,
    nicht beantwortet, nicht erhoben, nicht gemessen, nicht durchgeführt, fehlend,
    inconnu, inconnue, ne sait pas, ne sais pas, je ne sais pas, nsp, refus, refus de répondre, refuse de répondre,
    non renseigné, non précisé, non fait, non disponible, sans réponse, manquant,
    desconocido, desconocida, se desconoce, no sabe, no sé, no lo sé, no contesta, no recuerda, ns/nc, ns/nr, sin dato,
    sin datos, sin información, no consta, no realizado, no informado, se negó a responder, prefiero no responder,
    desconhecido, não sabe, não sei, nao sabe, não informado, não respondeu, não realizado, ignorado, recusou,
    sem informação, sconosciuto, non so, non sa, non noto, non risponde,
    preferisco non rispondere, onbekend, weet niet, weet ik niet,
    vet ej, vet inte, vet ikke, ved ikke, okänd, ukjent, nie wiem, brak danych, nieznany, nevím, neví, neznámo,
    neuvedeno, bilinmiyor, bilmiyorum, tidak tahu, sijui, hajui, không biết, не знаю, неизвестно, нет данных, отказ,
    затрудняюсь ответить, لا أعرف, غير معروف, पता नहीं,
    未知, 不详, 不知道, 不清楚, 拒答, 拒绝回答, 未查, 未做, 不明, わからない, 모름"""
)
UNKNOWN_INITIALS = vocabulary("dk, ref, ni, nd, n/d, n.d, nr, n/r, nk, n/k, dnk, idk, rf, nav")
"""Unknown, except among other short codes: DK is also Denmark."""
UNKNOWN_BESIDE_YES_OR_NO = vocabulary("declined, decline, no response, uncertain, skipped, pending, u, uk, ns")
"""Elsewhere they are findings: a patient may show no response, or may have declined."""

_TELL = "(?:answer|say|tell|respond|reply|state|disclose|assess|remember|recall|know)"
_UNKNOWN_PHRASE = re.compile(
    rf"(?:i |patient |respondent )?(?:(?:do|does|did|can|could|would)(?: ?not|n?'?t) (?:know|remember|recall|say|tell)"
    rf"|did(?: not|n'?t) answer|(?:refuse[ds]?|decline[ds]?|prefer(?:s|red)? not|cho+se not|unable"
    rf"|do(?:es)?(?: not|n'?t) (?:want|wish)) to {_TELL}|(?:would |'d )?rather not {_TELL})"
    r"|not (?:known|sure|recorded|reported|available|asked|answered|done|measured|tested|stated|specified|documented"
    r"|assessed|examined|evaluated|performed|collected|obtained|ascertained|provided|disclosed|entered)"
    r"|(?:patient|participant|respondent) (?:refused|declined)"
    r"|no (?:answer|idea|opinion|data|info|information|record|reply|result)"
)
_LABEL = re.compile(r"(?:[(\[]?-?\d+[)\].:= -]+)?[(\[]?([^()\[\]]+)[)\]]? ?(?:[(\[][^()\[\]]*[)\]])?")
_EITHER = re.compile(r" ?(?:,|(?<!\bn)/) ?| or | - ")
_NONE_DETECTED = re.compile(
    r"nil|absent|neg(?:ati[vf][eoa]?)?|négati(?:f|ve)|-ve|(?:target )?not? (?:detect(?:ed|able)|seen|found)|tnd"
    r"|(?:un|non[- ]?|in)d[eé]tect(?:ed|able|ável)|(?:none|nil|nothing|no \w+) (?:detected|seen|found)|no growth"
    r"|non[- ]?reactive|b[dl]l?o?q|bdl"
    r"|(?:< ?|below (?:the )?)(?:l?lo[dq]|dl|(?:detection )?limit(?: of \w+)?|detection)"
    r"|nicht nachweisbar|non détecté|no detectad[oa]|não detectad[oa]|non rilevato|отрицательн\w+|не обнаружен\w?"
    r"|阴性|陰性|未检出"
)


def says_unknown(text: str) -> bool:
    """`NA`, `Doesn't know`, `not_recorded`, and labels such as `9. DK/Refused`. Initials alone do not say so."""
    key = spelling_key(text)
    if key in UNKNOWN or key.startswith("###"):
        return True
    if (
        len(key) > 60
        or key[-1:].isdigit()
        or not (label := _LABEL.fullmatch(key.replace("_", " ").replace("`", "'").rstrip("!")))
    ):
        return False
    words = label[1].strip()
    parts = [words] if words in UNKNOWN else _EITHER.split(words)
    short = (UNKNOWN_INITIALS | UNKNOWN_BESIDE_YES_OR_NO | NOT_APPLICABLE) if parts != [key] else ()
    known = [part for part in parts if len(part) < 2 or not (part in UNKNOWN or _UNKNOWN_PHRASE.fullmatch(part))]
    return all(part in short for part in known) and (len(known) < len(parts) or "dk" in parts)


def says_none_detected(text: str) -> bool:
    return not text[-1:].isdigit() and bool(_NONE_DETECTED.fullmatch(spelling_key(text)))
