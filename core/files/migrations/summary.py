"""A validation's summary, from format 1 to format 2: its method and its warnings were sentences, and become codes."""

import re
from typing import Any

_METHODS = {
    "folds": r"stratified (?P<rounds>\d+)-fold cross-validation",
    "leave-out": r"leave-(?P<size>one|\d+)-out cross-validation",
    "subsamples": r"(?P<rounds>[\d,]+) stratified sub-samples?, holding out (?P<size>[-\d.e]+%)",
    "sites": r"cross-validation over (?P<size>[\d,]+) sites, (each held out in turn|held out in (?P<rounds>\d+) folds)",
    "test-table": r"a separate test table",
}
# The figures in a warning are the summary's own. A list of names stays one text, since names can hold commas.
_WEAKNESSES = {
    "same-table": r"This table has just as many cases",
    "like-guessing": r"The model is .* than guessing",
    "miscalibrated": r"The probabilities are off",
    "never-recognised": r"Never recognised in a held-out case: (?P<names>.*)\.",
    "few-cases": r"There are too few cases",
    "unlisted-diagnoses": r"Diagnoses that the model lacks[^:]*: (?P<names>.*)\.",
    "lone-diagnoses": r"Diagnoses with only one case[^:]*: (?P<names>.*)\.",
    "rare-diagnoses": r"Diagnoses with under[^:]*: (?P<names>.*)\.",
    "lone-answers": r"Answers that occur only once[^:]*: (?P<names>.*)\.",
}


def upgrade_summary(summary: dict[str, Any]) -> None:
    holdout, values = _recognised(summary["method"], _METHODS)
    size = _number(values.get("size") or "0")
    rounds = _number(values["rounds"]) if values.get("rounds") else size if holdout == "sites" else 0
    by_patient = "patient" in summary["method"]
    summary["method"] = {"holdout": holdout, "rounds": int(rounds), "size": size, "by_patient": by_patient}
    warnings = (_recognised(warning, _WEAKNESSES) for warning in summary.get("warnings", ()))
    summary["warnings"] = [{"weakness": weakness, "names": list(values.values())} for weakness, values in warnings]


def upgrade_last_validation(summary: dict[str, Any]) -> None:
    """A project never shows these warnings, and must not carry single patients' answers into its next save."""
    upgrade_summary(summary)
    summary["warnings"] = [warning for warning in summary["warnings"] if warning["weakness"] != "lone-answers"]


def _recognised(sentence: str, patterns: dict[str, str]) -> tuple[str, dict[str, str]]:
    for code, pattern in patterns.items():
        if found := re.match(pattern, sentence, re.DOTALL):
            return code, found.groupdict()
    raise LookupError(sentence)


def _number(text: str) -> float:
    return float(text[:-1]) / 100 if text.endswith("%") else float(text.replace("one", "1").replace(",", ""))
