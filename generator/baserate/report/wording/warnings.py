"""The message of each warning. `analysis.verdict.warnings` decides when it is given."""

from types import SimpleNamespace

from baserate.analysis.results import Analysis, Diagnostic, ModelResult
from baserate.analysis.verdict.warnings import FEW_CASES, FEW_CLUSTERS
from baserate.formats import area, exact, fine, num, pct, whole
from baserate.report.results import ReportWarning
from baserate.report.wording.phrases import counted, how_few, per, quoted, span

FIXED = {
    "dates-as-slices": "The slices look like dates, but each one's alerts are only its share of "
    "an average period. For each date's own alerts, give that column to --time.",
    "leaked-amounts": "Only positives have a miss cost, so ranking by it gives the label away. "
    "Use an amount that is known for every case before its label.",
}


def worded_warnings(analysis: Analysis) -> tuple[ReportWarning, ...]:
    return tuple(
        ReportWarning(each.code, _message(each, analysis), each.changes_decision)
        for each in analysis.diagnostics
    )


def _message(diagnostic: Diagnostic, analysis: Analysis) -> str:
    given, period = SimpleNamespace(**diagnostic.values), analysis.period
    if "model" in diagnostic.values:
        return _of_model(diagnostic.code, given.model, analysis)
    match diagnostic.code:
        case "few-positives" | "few-negatives":
            return (
                f"{how_few(given.cases, given.effective, given.label)}. With under {FEW_CASES}, "
                "every figure is uncertain and the intervals may be too narrow."
            )
        case "uneven-weights":
            return (
                f"The weights of the {whole(given.cases)} {given.label}s are so uneven that they "
                f"count as {num(given.effective)}. The intervals may be a little too narrow."
            )
        case "few-clusters":
            unit = (period.every or "period") if analysis.periods_are_clusters else "cluster"
            few = (
                f"The {given.label}s are bunched in some of the {counted(given.clusters, unit)}, "
                f"which then count as only {num(given.effective)}"
            )
            if given.clusters < min(FEW_CLUSTERS, 2 * given.effective):
                few = how_few(given.clusters, given.clusters, unit)
            return f"{few}. With under {FEW_CLUSTERS}, the intervals are rough."
        case "common-positives":
            return (
                f"The positives are the majority, at {pct(period.prevalence)}. If the rare class "
                "is the one that you look for, name it with --positive, and add "
                "--lower-is-positive if it scores low."
            )
        case "dropped-rows":
            return (
                f"Rows left out for a missing value: {whole(analysis.data.dropped)}. If they "
                "differ from the rest, the results are biased."
            )
        case "index-mismatch":
            return (
                f"The pandas indexes of {' and '.join(given.columns)} hold the same entries in "
                "different orders. Rows were matched by position: if the index is what pairs "
                "them, sort both by it first."
            )
        case "repeated-flag":
            return str(given.notice)
        case "no-volume":
            return (
                f"The capacity is taken as {fine(analysis.options.capacity)} alerts {per(period)}, "
                "which is only the size of the file at that prevalence. Give the real number with "
                "--volume."
            )
        case "one-sided-costs":
            return (
                f"A {given.error} costs nothing and no limit guards against it, so the cheapest "
                "threshold is an extreme one. Give both errors a cost."
            )
        case "skewed-costs":
            return (
                f"A few large values decide the total {given.cost.replace('_', ' ')}. The "
                "intervals on cost and saving may be too narrow, since such a sample often lacks "
                "the largest."
            )
        case "rank-by-loss":
            return (
                f"Ranking by score times the cost of a miss would save {fine(given.saving.value)} "
                f"{per(period)}{span(given.saving)}, not {fine(analysis.decision.saving.value)}. "
                "Add --rank-by loss, but only if each amount is known before its label: otherwise "
                "it is a leak."
            )
        case "similar-slices":
            return (
                f"{' and '.join(map(quoted, given.names))} are reported as two slices, though they "
                "differ only in letter case, spacing or a full stop. If they are one, spell them "
                "alike."
            )
    return FIXED[diagnostic.code]


def _of_model(code: str, model: ModelResult, analysis: Analysis) -> str:
    options, name = analysis.options, quoted(model.name)
    scores, ties = model._plots.distributions, model.roc_auc_tie_range
    match code:
        case "worse-than-chance":
            return (
                f"{name} has a ROC-AUC of {area(model.roc_auc.value)}, which is worse than chance. "
                "Check which label is positive, and whether it scores high or low "
                "(--lower-is-positive). Nothing was flipped."
            )
        case "constant-score":
            score = exact(scores.lowest)
            return f"{name} is constant: every case scores {score}. Check the column."
        case "hard-labels":
            return (
                f"{name} takes only two values, as predicted labels do. Its ROC-AUC is then only "
                "balanced accuracy. Give the model's scores or probabilities instead."
            )
        case "heavy-ties":
            return (
                f"{name} gives many positives and negatives the same score. With the ties broken, "
                f"its ROC-AUC could be anywhere from {area(ties.low)} to {area(ties.high)}."
            )
        case "threshold-outside-scores":
            given = options.threshold_of(model.name) or 0
            flags_all = (given < scores.lowest) != options.lower_is_positive
            return (
                f"The scores of {name} run from {fine(scores.lowest)} to {fine(scores.highest)}, "
                f"so a threshold of {exact(given)} flags "
                f"{'everything' if flags_all else 'nothing'}. Give it in the scores' own units."
            )
        case "limits-not-met" if not options.chooses:
            return f"At the threshold given, {name} raises more alerts than the capacity."
        case "limits-not-met" if model.promised:
            return f"{name} misses the limits in the earlier periods or in the later ones."
        case "limits-not-met":
            return f"No threshold of {name} meets the limits, so the nearest is shown."
    raise KeyError(code)
