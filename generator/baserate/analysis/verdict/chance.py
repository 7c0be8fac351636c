"""Whether any model is clearly better than chance."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from baserate.analysis.results import AucEstimate
from baserate.analysis.thresholds import outcomes
from baserate.analysis.thresholds.outcomes import Outcome
from baserate.analysis.thresholds.policy import ThresholdPolicy

ALPHA = 0.04  # for each of the two tests, so that noise passes one in well under 10% of files


def beats_chance(policies: Sequence[ThresholdPolicy], roc_aucs: Sequence[AucEstimate]) -> bool:
    """Whether some model's ROC-AUC is above ½, or its precision above the prevalence.

    Both tests are one-sided, with Bonferroni's correction for the models. Their combination is our
    own, and checked in benchmarks/advice.py.
    """
    alpha = ALPHA / len(policies)
    return any(
        _p_of_roc_auc(*pair) <= alpha for pair in zip(policies, roc_aucs, strict=True)
    ) or any(_p_of_precision(policy) <= alpha for policy in policies)


def _p_of_roc_auc(policy: ThresholdPolicy, roc_auc: AucEstimate) -> float:
    """The one-sided Wald test, on the logit scale like its interval."""
    value, dataset = roc_auc.value or 0, policy.dataset
    if roc_auc.se is None or value <= 0.5 + 1e-12:
        return 1
    if roc_auc.se < 1e-12 or value >= 1:  # no spread: as a sign test on the units
        return float(0.5 ** min(dataset.effective_cases))
    statistic = float(special.logit(value)) * value * (1 - value) / roc_auc.se
    return float(special.stdtr(dataset.degrees, -statistic))


def _p_of_precision(policy: ThresholdPolicy) -> float:
    """The test of precision against the prevalence, for a model that is right only at the top.

    It is the larger of a bootstrap p-value and an exact binomial one, on the effective cases.
    """
    outcome, sample_weight, least = policy.held_out, policy.dataset.totals.weight, 0.0
    if outcome is None or not outcome.alerts[0]:
        # Its threshold is a positive's score, so the false alarms just below it are added back.
        outcome, least = _at_the_top(policy), sample_weight[0] / sample_weight.sum()
    recall, false_positive_rate = outcome.recall, 1 - outcome.specificity
    resampled = outcome.interval.chance_of_at_most(recall - false_positive_rate, 0)
    # Resampling is too hopeful of one or two catches, so a binomial test must agree.
    positives, negatives = policy.dataset.effective_cases
    caught = positives * recall[0]
    flagged = (caught + negatives * false_positive_rate[0]) / (positives + negatives)
    exact = special.betainc(caught, positives - caught + 1, max(flagged, least)) if caught else 1
    return max(resampled, float(exact))


def _at_the_top(policy: ThresholdPolicy) -> Outcome:
    """Flags about as many cases as there are positives, a rule that no label helped to choose."""
    dataset = policy.dataset
    alerts = np.cumsum(dataset.by_bin(policy.column).sum(axis=0))
    bin_index = np.searchsorted(alerts, dataset.totals.weight[0]).clip(1, len(alerts) - 2)
    threshold = dataset.scan.thresholds[policy.column][(bin_index - 1) // 2]
    return outcomes.resampled(dataset, [outcomes.DecisionRule(policy.column, float(threshold))])[0]
