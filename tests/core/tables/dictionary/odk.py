"""An independent ODK: pyxform compiles a form, and lxml evaluates its XPath. And a small form to try it on."""

import datetime
import math
import random
import re

import openpyxl
from lxml import etree
from pyxform.xls2xform import convert

SURVEY = """type|name|label::English (en)|label::Français (fr)|hint::English (en)|relevant|calculation|constraint
start|start
text|informant|Name of the informant
select_one yn|consent|(consent) [Did they agree?]|Sont-ils d'accord ?
begin group|visit|Visit|||${consent} = 'yes'
select_one sex|sex|1.1 **Sex** of ${informant}|Sexe
select_one yn|dob_known|Is the date of birth known?
date|dob|Date of birth|||selected(${dob_known}, 'yes')
calculate|ageInYears|||||int((today() - ${dob}) div 365.25)
integer|age_given|How many years old?|||${dob_known} != 'yes'||. >= 0 and . < 110
calculate|age|||||coalesce(${ageInYears}, ${age_given})
calculate|adult|||||if(${age} >= 18, '1', '0')
begin group|illness|Illness
select_one yndk|pregnant|Pregnant?|Enceinte ?||${sex} = 'female' and selected(${adult}, '1')
select_one yndk|xray|Was the X-ray abnormal?|||not(selected(${pregnant}, 'yes'))
select_one yndk|fever|<span style="color:red">Fever?</span>|Fièvre ?|_Felt_ or measured
integer|fever_days|Days||Refused: 88. Don't know: 99.|${fever} = 'yes'||(. > 0 and . <= 30) or . = 88 or . = 99
select_one yndk|chills|Chills?|||selected(${fever}, 'dk') or ${fever_days} * 24 > 200
select_multiple signs or_other|signs|Which signs?|Signes ?||${fever} != 'no'||. = 'none' or not(selected(., 'none'))
integer|rash_days|Days|||selected(${signs}, 'rash')
select_one yn|stiff|Is it stiff?|||contains(${signs}, 'ck') or starts-with(${sex}, 'm') and floor(${age} div 10) = 2
select_one yn|severe|Very ill?|||count-selected(${signs}) > 1 or selected(${signs}, 'dk')
select_one yn|well|Otherwise well?|||selected(${signs}, 'none') or string-length(${signs}) = 0
select_one place or_other|place|Where was care sought?|||${pregnant} = '' or ${pregnant} = 'ref'
note|thanks|Thank you|||${dob} != ''
end group
select_one dx|dx|Diagnosis
end group"""
CHOICES = """list_name|name|label::English (en)|label::Français (fr)
yn|yes|Yes|Oui
yn|no|No|Non
yndk|yes|Yes|Oui
yndk|no|No|Non
yndk|ref|Refused to answer|Refus
yndk|dk|Doesn't know|Ne sait pas
sex|female|Female|Femme
sex|male|*Male*|Homme
signs|rash|Skin **rash**|Éruption
signs|fever|High fever|Forte fièvre
signs|neck|Stiff neck, or pain
signs|none|None of these
signs|dk|Don't know
place|home|At home
place|ref|Referred
dx|flu|Influenza|Grippe
dx|mal|Malaria|Paludisme
dx|dk|Don't know"""
_TODAY = 20_000
_NAMESPACES = {"x": "http://www.w3.org/2002/xforms"}


def write_form(folder, survey=SURVEY, choices=CHOICES, settings="form_id|default_language\nfevers|English (en)"):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, text in {"survey": survey, "choices": choices, "settings": settings}.items():
        sheet = book.create_sheet(name)
        for line in text.splitlines():
            sheet.append([cell or None for cell in line.split("|")])
    book.save(folder / "form.xlsx")
    return folder / "form.xlsx"


def _text(value):
    if isinstance(value, list):
        return (value[0].text or "") if value else ""
    if isinstance(value, float):
        return "" if math.isnan(value) else repr(value).removesuffix(".0")
    return str(int(value)) if isinstance(value, bool) else str(value)


_FUNCTIONS = {
    "selected": lambda chosen, code: code in _text(chosen).split(),
    "count-selected": lambda chosen: float(len(_text(chosen).split())),
    "if": lambda test, then, otherwise: _text(then if test else otherwise),
    "coalesce": lambda first, second: _text(first) or _text(second),
    "int": lambda number: float(int(float(_text(number)))) if _text(number) else math.nan,
    "today": lambda: float(_TODAY),
}


class Odk:
    """Dates are held as days, as ODK's arithmetic takes them."""

    def __init__(self, path):
        xform = etree.fromstring(convert(xlsform=path, validate=False).xform.encode())
        instance = xform.find(".//x:instance", _NAMESPACES)[0]
        self._root = etree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", etree.tostring(instance)))
        tree = self._root.getroottree()
        self._nodes = {tree.getpath(node): node for node in self._root.iterdescendants()}
        self._binds = {bind.get("nodeset"): bind for bind in xform.iterfind(".//x:bind", _NAMESPACES)}
        extensions = {(None, name): lambda _, *given, f=f: f(*given) for name, f in _FUNCTIONS.items()}
        self._xpaths = {
            (path, kind): etree.XPath(f"boolean({text})" if kind == "relevant" else text, extensions=extensions)
            for path, bind in self._binds.items()
            for kind in ("relevant", "calculate")
            if (text := bind.get(kind))
        }
        self.paths = {node.tag: path for path, node in self._nodes.items() if not len(node)}
        self.choices, self.several = {}, set()
        for control in xform.xpath("//x:select|//x:select1", namespaces=_NAMESPACES):
            name = control.get("ref").rpartition("/")[2]
            listed = re.search(r"instance\('(.+?)'\)", control.find("x:itemset", _NAMESPACES).get("nodeset"))[1]
            codes = xform.xpath(f"//x:instance[@id='{listed}']//x:name/text()", namespaces=_NAMESPACES)
            self.choices[name] = [code.strip() for code in codes]
            self.several |= {name} if control.tag.endswith("select") else set()

    def type_of(self, name):
        return self._binds[self.paths[name]].get("type")

    def filled_in(self, answers):
        """What each field that is shown or calculated holds, if the interviewer would give these answers."""
        held, hidden = {}, set()
        for node in self._nodes.values():
            node.text = None
        for path, node in self._nodes.items():
            rule, calculation = (self._xpaths.get((path, kind)) for kind in ("relevant", "calculate"))
            if path.rpartition("/")[0] in hidden or (rule and not rule(node)):
                hidden.add(path)
            elif not len(node):
                node.text = held[node.tag] = _text(calculation(node)) if calculation else answers.get(node.tag, "")
        return held

    def submissions(self, count, seed=0, **fixed):
        rng = random.Random(seed)
        return [self.filled_in({name: self._answer(name, rng) for name in self.paths} | fixed) for _ in range(count)]

    def _answer(self, name, rng):
        if codes := self.choices.get(name):
            alone = [code for code in codes if code.lower() in ("dk", "ref", "none", "no")]
            if name in self.several and rng.random() < 0.7:
                others = [code for code in codes if code not in alone]
                return " ".join(rng.sample(others, rng.randint(1, min(3, len(others)))))
            return "" if rng.random() < 0.03 else rng.choices(codes, [4] + [1] * (len(codes) - 1))[0]
        if self.type_of(name) == "date":
            return str(_TODAY - rng.choice([0, 3, 20, 200, 900, 4000, 9000, 20000]) * (name in ("dob", "Id10021")))
        if self.type_of(name) in ("int", "decimal"):
            return str(rng.choice([1, 2, 5, 9, 11, 20, 25, 88, 99, ""]))
        return f"Text {rng.random()}" if self.type_of(name) == "string" else ""

    def export(self, submissions, separator="-", groups=True, split=None):
        """Rows as a server writes them. `split` is what stands in a split column of a question that was skipped."""
        columns = {"SubmissionDate": ["2024-01-01T10:00:00Z"] * len(submissions)}
        for name, path in self.paths.items():
            header = separator.join(path.split("/")[2:]) if groups else name
            cells = [submission.get(name, "") for submission in submissions]
            if self.type_of(name) == "date":
                cells = [cell and str(datetime.date(1970, 1, 1) + datetime.timedelta(int(cell))) for cell in cells]
            columns[header] = cells
            for code in self.choices[name] if name in self.several and split is not None else ():
                columns[f"{header}/{code}"] = [int(code in cell.split()) if cell else split for cell in cells]
        columns["SubmitterName"] = ["Collector A", "Collector B"] * (len(submissions) // 2)
        return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def run_to_its_end(model, held):
    """The ids that an interview offers, when each is answered as on the form."""
    interview = model.interview()
    while name := interview.next_question:
        question = model.questionnaire[name]
        text = held.get(question.column, "")
        if question.option_of and text and text not in question.unknown:
            text = "yes" if question.option_of[1] in text.split() else "no"
        interview = interview.answer(name, text)
    return set(interview.answers)


def assert_offers_what_odk_shows(model, held):
    offered, calculated = run_to_its_end(model, held), {"ageInYears", "ageInDays", "ageInDays2"}
    shown = {q.id for q in model.questions if q.column in held and (q.id not in calculated or held[q.id])}
    evidence = {question.id for question in model.questions if question.evidence}
    assert offered & evidence == shown & evidence
    assert offered <= shown
