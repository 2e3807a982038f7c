"""How the advice to stop fared."""

from core.summary import Summary
from core.validation import sentences
from core.validation.exhibits.exhibit import Exhibit, SummaryChart


def stopping(summary: Summary) -> Exhibit:
    header, rows = ("The interview ended", "Share", "Leading diagnosis right"), sentences.endings(summary.stop)
    return Exhibit("When to stop", sentences.stop_sentence(summary), header, rows, chart=SummaryChart.STOPPING)
