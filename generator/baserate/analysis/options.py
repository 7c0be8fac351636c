"""What the user asks of an analysis, and what does not go together."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral

from baserate.errors import InputError, flag
from baserate.metrics.decisions import Limits
from baserate.reading.cases import COSTS

PER_CASE = "per case"  # in place of a number: the cost is a column of the cases
# Variances square products of weights, costs and volumes, and must stay within a float's range.
SMALLEST, LARGEST = 1e-30, 1e30
LEAST_PREVALENCE = 1e-15
USUAL_ASSURANCE, MOST_ASSURANCE = 0.95, 0.9999


@dataclass(frozen=True)
class Options:
    prevalence: float | None = None
    volume: float | None = None
    miss_cost: float | str | None = None
    false_alarm_cost: float | str | None = None
    review_cost: float | str | None = None
    capacity: float | None = None
    min_recall: float | None = None
    min_precision: float | None = None
    threshold: float | Mapping[str, float] | None = None  # for all models, or for each by name
    seed: int = 0
    every: str | None = None  # hour, day, week or month
    choose_until: str | int | None = None
    until: str | int | None = None
    rank_by: str = "score"  # or "loss"
    assurance: float | None = None
    probabilities: bool = False
    risk: tuple[float, ...] = ()
    lower_is_positive: bool = False
    max_fpr: float | None = None
    title: str | None = None
    currency: str | None = None  # as in ISO 4217

    def __post_init__(self) -> None:
        share, amount = "from 0 to 1 (write 80% or 0.8)", f"and at most {LARGEST:g}"
        self._require("prevalence", LEAST_PREVALENCE, 1 - LEAST_PREVALENCE, "between 0 and 1")
        self._require("min_recall", 0, 1, share)
        self._require("min_precision", 0, 1, share)
        self._require("max_fpr", 0, 1, "from 0 to 1 (write 1% or 0.01)")
        self._require("volume", SMALLEST, LARGEST, f"above 0 {amount}")
        for name in (*COSTS, "capacity"):
            self._require(name, 0, LARGEST, f"0 or more, {amount}")
        self._require("assurance", 0.5, MOST_ASSURANCE, "off, or from 50% to 99.99% (write 95%)")
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"{flag('seed')} must be a whole number, 0 or more, not {self.seed!r}")
        if self.rank_by not in ("score", "loss"):
            raise InputError(f"{flag('rank_by')} must be score or loss, not {self.rank_by!r}")
        for risk in self.risk:
            if not 0 < risk < 1:
                raise InputError(
                    f"{flag('risk')} must be between 0 and 1 (write 10% or 0.1), not {risk:g}"
                )
        if self.risk:
            object.__setattr__(self, "probabilities", True)
        self._require_free_threshold()
        self._require_companions()

    def _require_free_threshold(self) -> None:
        fixed = self.threshold
        for value in fixed.values() if isinstance(fixed, Mapping) else [fixed or 0]:
            if not math.isfinite(value):
                raise InputError(f"{flag('threshold')} must be a finite number, not {value}")
        if fixed is not None and self.assurance is not None:
            raise InputError(
                f"{flag('threshold')} fixes the threshold, and {flag('assurance')} would choose "
                "one. Give one or the other"
            )

    def _require_companions(self) -> None:
        if self.assurance is not None and self.limits == Limits(self.capacity):
            raise InputError(
                f"{flag('assurance')} says how sure a limit must be. Give {flag('min_recall')}, "
                f"{flag('min_precision')} or {flag('max_fpr')} with it"
            )
        if self.rank_by == "loss" and self.miss_cost != PER_CASE:
            raise InputError(
                f"{flag('rank_by', 'loss')} multiplies each score by that case's cost of a miss. "
                f"Give a column as {flag('miss_cost')}"
            )
        if self.lower_is_positive and self.needs_risks:
            raise InputError(
                f"{self.needs_risks} takes scores as the risk of being positive, so it cannot go "
                f"with {flag('lower_is_positive')}. Give one minus the score, or leave one out"
            )

    @property
    def needs_risks(self) -> str | None:
        """The option, if any, that takes scores as probabilities. For errors."""
        if self.probabilities:
            return flag("risk" if self.risk else "probabilities")
        return flag("rank_by", "loss") if self.rank_by == "loss" else None

    def _require(self, name: str, low: float, high: float, rule: str) -> None:
        value = getattr(self, name)
        if value not in (None, PER_CASE) and not low <= value <= high:
            raise InputError(f"{flag(name)} must be {rule}, not {value:g}")

    def threshold_of(self, model: str) -> float | None:
        fixed = self.threshold
        return fixed[model] if isinstance(fixed, Mapping) else fixed

    @property
    def sign(self) -> int:
        """The factor between the user's scores and the analysis's, which are high for positives."""
        return -1 if self.lower_is_positive else 1

    @property
    def limits(self) -> Limits:
        return Limits(self.capacity, self.min_recall, self.min_precision, self.max_fpr)

    @property
    def has_case_costs(self) -> bool:
        return PER_CASE in (self.miss_cost, self.false_alarm_cost, self.review_cost)

    @property
    def has_costs(self) -> bool:
        return any(getattr(self, name) is not None for name in COSTS)

    @property
    def chooses(self) -> bool:
        """Whether the analysis picks a threshold."""
        return self.threshold is None and (self.has_costs or self.limits != Limits())
