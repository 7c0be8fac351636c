"""What every verdict is worded from, and the sentences that refusals and advice share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from baserate.analysis.options import Options
from baserate.analysis.results import Comparison, Model, Period
from baserate.analysis.thresholds.policy import ThresholdPolicy
from baserate.analysis.verdict.baselines import Baseline, held_out_cost, unbeaten
from baserate.analysis.verdict.phrases import listed, per, quoted
from baserate.formats import exact, fine
from baserate.metrics.decisions import Limits
from baserate.metrics.intervals import Estimate

Said = tuple[str, list[str]]  # a headline, and sentences


@dataclass(frozen=True)
class Facts:
    policies: Sequence[ThresholdPolicy]
    models: Sequence[Model]
    comparisons: Sequence[Comparison]
    period: Period
    lead: int  # the model that the verdict is about
    saving: Estimate  # of that model

    @property
    def policy(self) -> ThresholdPolicy:
        return self.policies[self.lead]

    @property
    def model(self) -> Model:
        return self.models[self.lead]

    @property
    def options(self) -> Options:
        return self.policy.dataset.options

    @property
    def name(self) -> str:
        return quoted(self.model.name) if self.comparisons else "the model"

    @property
    def where(self) -> str:
        """The cases that a figure is from, as the start of a sentence."""
        if self.policy.promised:
            return "in the later periods, "
        return "on held-out cases, " if self.policy.cross_validated else ""

    def each_period(self, amount: float) -> str:
        return f"{fine(amount)} {per(self.period)}"


def rule(facts: Facts) -> str | None:
    point = facts.model.operating_point
    if point is None:
        return None
    if point.shortest_threshold is None:
        return "Flag nothing"
    side = "less" if facts.options.lower_is_positive else "more"
    cut = f"{exact(point.shortest_threshold)} or {side}"
    if facts.options.rank_by == "loss":
        score = facts.name if facts.comparisons else "score"
        return f"Flag a case when its {score} times its miss cost is {cut}"
    return f"Flag {facts.name} scores of {cut}" if facts.comparisons else f"Flag scores of {cut}"


def against_baselines(facts: Facts) -> Iterator[str]:
    """Names any that the model does not beat. A loss is told even if the limits force it."""
    policy = facts.policy
    cheap = [each for each in unbeaten(policy) if each.meets_limits or each.flags == "nothing"]
    if not cheap:
        return
    if policy.chooses and not policy.index and not policy.shortfall and cheap[0].flags == "nothing":
        whose = f" of {facts.name}" if facts.comparisons else ""
        within = "" if facts.options.limits == Limits() else " within the limits"
        yield (
            f"No threshold{whose}{within} costs less than flagging nothing, "
            f"at {facts.each_period(cheap[0].cost)}."
        )
        return
    costs = "makes a loss: it costs" if (facts.saving.value or 0) < 0 else "costs"
    own, rivals = facts.each_period(held_out_cost(policy) or 0), listed([*map(_priced, cheap)])
    yield f"{facts.where}{facts.name} {costs} {own}, against {rivals}."


def _priced(baseline: Baseline) -> str:
    price = f"{fine(baseline.cost)} for flagging {baseline.flags}"
    return price if baseline.meets_limits else f"{price} (which breaks the limits)"
