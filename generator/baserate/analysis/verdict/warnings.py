"""The warnings. Their codes are published."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from baserate.analysis.calibration.distributions import Distributions
from baserate.analysis.results import Caution, Data, Model, Period
from baserate.analysis.streaming.dataset import WeightedDataset, effective_size
from baserate.analysis.verdict.phrases import counted, how_few, per, quoted
from baserate.formats import area, exact, fine, num, pct, whole
from baserate.metrics.decisions import ROUNDING
from baserate.reading.cases import COSTS, InputMetadata

CODES = (
    *("few-positives", "few-negatives", "few-clusters", "uneven-weights", "skewed-costs"),
    *("dropped-rows", "common-positives", "index-mismatch", "repeated-flag", "no-volume"),
    *("one-sided-costs", "similar-slices", "dates-as-slices", "rank-by-loss", "leaked-amounts"),
    *("worse-than-chance", "constant-score", "hard-labels", "heavy-ties"),
    *("threshold-outside-scores", "limits-not-met"),
)
SAID_BY_VERDICT = {
    "too-little-data": ("few-positives", "few-negatives"),
    "no-better-than-chance": ("worse-than-chance",),
}
FEW_CASES = 30
FEW_CLUSTERS = 20
UNEVEN_SHARE, UNEVEN_CASES = 0.6, 100  # weights that leave a class worth less than both
HEAVY_TIES = 0.05  # share of positive-negative pairs
MANY_DROPPED = 0.05  # share of the rows
# Costs are skewed when they leave the cases worth under this share of their number, and this few.
SKEWED_SHARE, SKEWED_CASES = 0.2, 60
DATE = re.compile(r"\d{4}-\d\d(-\d\d)?\b|\d\d?[./]\d\d?[./]\d{4}\b")


def beside(code: str, warnings: Iterable[Caution]) -> tuple[Caution, ...]:
    """What the verdict says itself need not stand next to it."""
    said = SAID_BY_VERDICT.get(code, ())
    return tuple(
        replace(each, changes_decision=False) if each.code in said else each for each in warnings
    )


def of_input(metadata: InputMetadata, data: Data) -> Iterator[Caution]:
    yield from (
        Caution(code, message, changes_decision=True) for code, message in metadata.warnings
    )
    if data.dropped:
        yield Caution(
            "dropped-rows",
            f"Rows left out for a missing value: {whole(data.dropped)}. If they differ from the "
            "rest, the results are biased.",
            changes_decision=data.dropped > MANY_DROPPED * data.rows,
        )


def of_sample(
    dataset: WeightedDataset, metadata: InputMetadata, period: Period
) -> Iterator[Caution]:
    sizes = zip(dataset.totals.cases, dataset.effective_cases, strict=True)
    for noun, (count, effective) in zip(("positive", "negative"), sizes, strict=True):
        if effective < FEW_CASES * (1 - ROUNDING):
            yield Caution(
                f"few-{noun}s",
                f"{how_few(count, effective, noun)}. With under {FEW_CASES}, every figure is "
                "uncertain and the intervals may be too narrow.",
                changes_decision=True,
            )
        elif effective < min(UNEVEN_SHARE * count, UNEVEN_CASES):
            yield Caution(
                "uneven-weights",
                f"The weights of the {whole(count)} {noun}s are so uneven that they count as "
                f"{num(effective)}. The intervals may be a little too narrow.",
            )
    clusters = dataset.scan.clusters
    if clusters is not None and dataset.sample_size < FEW_CLUSTERS * (1 - ROUNDING):
        yield Caution(
            "few-clusters",
            f"{_how_few_clusters(dataset, len(clusters), period)}. With under {FEW_CLUSTERS}, "
            "the intervals are rough.",
            changes_decision=True,
        )
    if period.prevalence > 0.5 and not (metadata.positive_was_named or dataset.options.prevalence):
        yield Caution(
            "common-positives",
            f"The positives are the majority, at {pct(period.prevalence)}. If the rare class is "
            "the one that you look for, name it with --positive, and add --lower-is-positive if "
            "it scores low.",
            changes_decision=True,
        )


def _how_few_clusters(dataset: WeightedDataset, count: int, period: Period) -> str:
    unit = (period.every or "period") if dataset.periods_are_clusters else "cluster"
    if count < FEW_CLUSTERS and dataset.sample_size > count / 2:
        return how_few(count, count, unit)
    class_totals = dataset.totals
    sizes = effective_size(class_totals.sample_weight, (class_totals.by_cluster**2).sum(axis=1))
    return (
        f"The {'positives' if sizes[0] <= sizes[1] else 'negatives'} are bunched in some of the "
        f"{counted(count, unit)}, which then count as only {num(dataset.sample_size)}"
    )


def of_goal(dataset: WeightedDataset, period: Period) -> Iterator[Caution]:
    options = dataset.options
    if options.capacity is not None and options.prevalence and not (options.volume or period.count):
        yield Caution(
            "no-volume",
            f"The capacity is taken as {fine(options.capacity)} alerts {per(period)}, which is "
            "only the size of the file at that prevalence. Give the real number with --volume.",
            changes_decision=True,
        )
    if options.chooses and options.has_costs:
        if_flagged, if_left = dataset.totals.costs.sum(axis=0).tolist()
        is_deterred = {
            "miss": if_left or options.min_recall,
            "false alarm": if_flagged or options.capacity is not None or options.min_precision,
        }
        for error in (name for name, deterred in is_deterred.items() if not deterred):
            yield Caution(
                "one-sided-costs",
                f"A {error} costs nothing and no limit guards against it, so the cheapest "
                "threshold is an extreme one. Give both errors a cost.",
                changes_decision=True,
            )


def of_costs(dataset: WeightedDataset, model: Model) -> Iterator[Caution]:
    """A sample often lacks the rare huge cost, so its spread is judged on logarithms too."""
    point = model.operating_point
    for name in COSTS:
        if point is None or not isinstance(getattr(dataset.options, name), str):
            continue
        sums = np.zeros(4)
        for whole_block in dataset.rows:
            block = whole_block.take(whole_block.labels) if name == "miss_cost" else whole_block
            cost = getattr(block, name)
            cost, sample_weight = cost[cost > 0], block.sample_weight[cost > 0]
            sums += [
                sample_weight.sum(),
                sample_weight @ cost,
                sample_weight @ cost**2,
                sample_weight @ np.log(cost),
            ]
        if not sums[0]:
            continue
        mean, square, log = sums[1:] / sums[0]
        share = min(mean**2 / square, np.exp(2 * log) / mean**2)
        cases = dataset.effective_cases[0] if name == "miss_cost" else point.raw_tp + point.raw_fp
        if share < SKEWED_SHARE and 0 < share * cases < SKEWED_CASES:
            yield Caution(
                "skewed-costs",
                f"A few large values decide the total {name.replace('_', ' ')}. The intervals on "
                "cost and saving may be too narrow, since such a sample often lacks the largest.",
                changes_decision=True,
            )


def of_slices(names: Sequence[str], period: Period) -> Iterator[Caution]:
    """Spellings are not merged, since 'a' and 'A' can be two real grades."""
    first_spellings: dict[str, str] = {}
    for name in names:
        plain = "".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")
        if (first := first_spellings.setdefault(plain, name)) != name:
            yield Caution(
                "similar-slices",
                f"“{first}” and “{name}” are reported as two slices, though they differ only in "
                "letter case, spacing or a full stop. If they are one, spell them alike.",
            )
    if period.count is None and len(names) > 1 and all(map(DATE.match, names)):
        yield Caution(
            "dates-as-slices",
            "The slices look like dates, but each one's alerts are only its share of an average "
            "period. For each date's own alerts, give that column to --time.",
            changes_decision=True,
        )


def of_model(dataset: WeightedDataset, model: Model, scores: Distributions) -> Iterator[Caution]:
    options, name, ties = dataset.options, quoted(model.name), model.roc_auc_tie_range
    if (roc_auc := model.roc_auc.value or 0) < 0.5 - ROUNDING:
        yield Caution(
            "worse-than-chance",
            f"{name} has a ROC-AUC of {area(roc_auc)}, which is worse than chance. Check which "
            "label is positive, and whether it scores high or low (--lower-is-positive). Nothing "
            "was flipped.",
            changes_decision=(model.roc_auc.high or 1) < 0.5,
        )
    if scores.constant:
        message = f"{name} is constant: every case scores {exact(scores.lowest)}. Check the column."
        yield Caution("constant-score", message, changes_decision=True)
    if scores.two_valued:
        yield Caution(
            "hard-labels",
            f"{name} takes only two values, as predicted labels do. Its ROC-AUC is then only "
            "balanced accuracy. Give the model's scores or probabilities instead.",
            changes_decision=True,
        )
    if ties.high - ties.low > HEAVY_TIES and not scores.constant:
        yield Caution(
            "heavy-ties",
            f"{name} gives many positives and negatives the same score. With the ties broken, "
            f"its ROC-AUC could be anywhere from {area(ties.low)} to {area(ties.high)}.",
        )
    given = options.threshold_of(model.name)
    if (
        given is not None
        and options.rank_by == "score"
        and not scores.lowest <= given <= scores.highest
    ):
        flags_all = (given < scores.lowest) != options.lower_is_positive
        yield Caution(
            "threshold-outside-scores",
            f"The scores of {name} run from {fine(scores.lowest)} to {fine(scores.highest)}, so a "
            f"threshold of {exact(given)} flags {'everything' if flags_all else 'nothing'}. Give "
            "it in the scores' own units.",
            changes_decision=True,
        )
    if not model.meets_limits:
        message = f"No threshold of {name} meets the limits, so the nearest is shown."
        if not options.chooses:
            message = f"At the threshold given, {name} raises more alerts than the capacity."
        elif model.promised:
            message = f"{name} misses the limits in the earlier periods or in the later ones."
        yield Caution("limits-not-met", message)
