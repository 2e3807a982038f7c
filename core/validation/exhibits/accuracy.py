"""How often the model is right: overall, for each diagnosis, at each site and in each subgroup."""

from core.cases import FEW_PATIENTS
from core.model import Model
from core.summary import Holdout, Summary
from core.support.phrases import percent, plural
from core.validation import sentences
from core.validation.confusion import commonest_mix_ups
from core.validation.detail.groups import GroupScores, by_site, by_subgroup
from core.validation.exhibits.exhibit import Exhibit, SummaryChart
from core.validation.result import Validation
from core.validation.sentences import bounded, interval

MOST_IN_MATRIX = 30
_STEPS = (1, 3, 5, 10, 20, 30)
_CALIBRATION = ("Mean shown", "Cal. error")
_ABOUT_CALIBRATION = (
    "With every answer. The mean probability shown for the leader should match the share that was right. The "
    "calibration error is in points, and chance alone gives a small group several."
)


def key_figures(summary: Summary) -> Exhibit:
    note = "All from cases that the model had not seen. Brackets hold 95% intervals."
    return Exhibit("Key figures", rows=sentences.key_figures(summary), note=note)


def against_questions(summary: Summary) -> Exhibit:
    text = sentences.describe_accuracy(summary)
    return Exhibit("Accuracy against the number of questions", text, chart=SummaryChart.ACCURACY)


def against_baselines(summary: Summary) -> Exhibit:
    own, simple, top3 = summary.scores, summary.naive_bayes_scores, summary.interview.top3
    curves = (summary.interview.accuracy, summary.naive_bayes.accuracy, summary.fixed_order.accuracy, top3)
    rows = [
        [str(step), *(interval(curve[step] if step < len(curve) else None) for curve in curves)]
        for step in sorted({min(step, summary.interview.steps) for step in _STEPS})
    ]
    rows.append(["All", *map(interval, (own.accuracy, simple.accuracy, own.accuracy, own.top3))])
    shown = 5 if len(summary.diagnoses) > 3 else 4
    return Exhibit(
        "Against simpler methods",
        "How often the right diagnosis leads, after so many questions.",
        ("Questions", "This model", "Naive Bayes", "Best fixed order", "Leading three")[:shown],
        [row[:shown] for row in rows],
    )


def by_diagnosis(model: Model, summary: Summary) -> Exhibit:
    return Exhibit(
        "Each diagnosis against the rest",
        header=("Diagnosis", "Cases", "Sensitivity", "Specificity", "PPV", "NPV", "AUC"),
        rows=[
            (
                d.name,
                f"{d.cases:,}",
                *(interval(found, 0) for found in (d.sensitivity, d.specificity)),
                *(interval(found, 0) for found in (d.positive_predictive_value, d.negative_predictive_value)),
                bounded(d.auc, d.auc_interval, 2),
            )
            for d in summary.diagnoses[: len(model.diagnoses)]
        ],
        note=(
            "With every answer. PPV and NPV are the positive and negative predictive values, and AUC is the area under "
            "the ROC curve."
        ),
    )


def confusion(summary: Summary) -> Exhibit:
    listed = commonest_mix_ups(summary, 10) if len(summary.diagnoses) > MOST_IN_MATRIX else []
    rows, text = [(a, b, f"{times:,}") for a, b, times in listed], sentences.describe_confusion(summary)
    return Exhibit("What is taken for what", text, ("Recorded", "Leading", "Times"), rows, "", SummaryChart.CONFUSION)


def mistakes(validation: Validation, most: int) -> Exhibit:
    rows = [(str(m.row), m.recorded, m.leading, percent(m.probability)) for m in validation.mistakes[:most]]
    text, header = sentences.describe_mistakes(validation, most), ("Row", "Recorded", "Leading", "Probability")
    return Exhibit("Confident mistakes", text, header, rows, lists_patients=bool(rows))


def sites(validation: Validation) -> Exhibit | None:
    every = by_site(validation.scored)
    if not (seen := [site for site in every if site.cases >= FEW_PATIENTS]):
        return None
    unseen = {site.name: site for site in by_site(validation.at_unseen_sites)}
    text = "A site is unseen when the model had no case from it, as in a clinic that is new to the model."
    header = ["Site", "Cases", "Right when unseen" if unseen else "Right", *_CALIBRATION, "CSMF"]
    last = [unseen.get(site.name, site) for site in seen]
    rows = [[*_named(site), *_figures(site), f"{site.csmf_accuracy:.2f}"] for site in last]
    if unseen and validation.summary.method.holdout is not Holdout.SITES:
        header += "Right when seen", "Cal. error when seen"
        for row, site in zip(rows, seen, strict=True):
            row += _figures(site)[::2]
    note = f"{_ABOUT_CALIBRATION} CSMF is the accuracy of the site's shares of each diagnosis."
    if small := len(every) - len(seen):
        note += f" Left out: {plural(small, 'site')} with under {FEW_PATIENTS} cases."
    return Exhibit("Each site", text if unseen else "", header, rows, note)


def subgroups(validation: Validation) -> Exhibit | None:
    rows = [
        ("" if place else column, *_named(group), *_figures(group))
        for column, groups in by_subgroup(validation.scored).items()
        for place, group in enumerate(groups)
        if group.name or group.cases >= FEW_PATIENTS
    ]
    header = ("By", "Subgroup", "Cases", "Right", *_CALIBRATION)
    return Exhibit("Subgroups", "", header, rows, _ABOUT_CALIBRATION) if rows else None


def _named(group: GroupScores) -> tuple[str, str]:
    return group.name or "Unknown", f"{group.cases:,}"


def _figures(group: GroupScores) -> tuple[str, ...]:
    return interval(group.accuracy, 0), percent(group.shown), f"{100 * group.calibration_error:.1f}"
