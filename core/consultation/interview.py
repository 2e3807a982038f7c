"""The interview that `model.interview()` gives: its numbers, and the advice in words."""

from functools import cached_property

from core.consultation.advice import Advice, advise
from core.interview.state import Interview


class AdvisedInterview(Interview):
    @cached_property
    def advice(self) -> Advice:
        return advise(self)
