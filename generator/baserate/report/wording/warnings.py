"""The message of each warning. `analysis.verdict.warnings` decides when it is given."""

from functools import partial
from types import SimpleNamespace

from baserate.analysis.results import Analysis, Diagnostic, ModelResult
from baserate.analysis.verdict.comparisons import lean
from baserate.analysis.verdict.warnings import FEW_CASES, FEW_CLUSTERS
from baserate.formats import area, exact, fine, num, pct, short_area, whole
from baserate.report.results import ReportWarning, opened
from baserate.report.wording import drift, gaps
from baserate.report.wording.amounts import amount
from baserate.report.wording.constraint_notes import shortfalls
from baserate.report.wording.phrases import (
    counted,
    dated,
    how_few,
    listed,
    per,
    period_name,
    quoted,
    span,
)

SLICE_MEASURES = {
    "recall": ("recall", pct),
    "false_positive_rate": ("false positive rate", pct),
    "roc_auc": ("ROC-AUC", short_area),
}
MOST_NAMED = 3  # weak slices
# These name flags, so the first screen leaves them out.
REMEDIES = {
    "common-positives": "If so, name it with --positive, and add --lower-is-positive if it scores "
    "low.",
    "rank-by-loss": "If it is known, add --rank-by loss.",
    "worse-than-chance": "Check which label is positive, and whether it scores high or low "
    "(--lower-is-positive). Nothing was flipped.",
}


def worded_warnings(analysis: Analysis) -> tuple[ReportWarning, ...]:
    found = []
    for each in analysis.diagnostics:
        cause = _message(each, analysis)
        message = f"{cause} {REMEDIES[each.code]}" if each.code in REMEDIES else cause
        if each.code == "dropped-rows" and each.values["score"]:
            message += (
                " If it is labels that they lack, give --sampled-within or --unlabelled negative."
            )
        model, finding = each.values.get("model"), cause
        if model and each.code in ("drift", "recent-drop"):
            # The first screen names the change by the headline, so its cause need not.
            finding = _change(each.code, model, analysis)
            message = f"{finding} {cause}"
        name = model.name if model else None
        found.append(ReportWarning(each.code, message, each.changes_decision, cause, finding, name))
    return tuple(found)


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
            unit = period_name(period) if analysis.periods_are_units else "cluster"
            few = (
                f"The {given.label}s fall unevenly among the {unit}s, so the effective sample "
                f"size is {num(given.effective)} {unit}s, not {whole(given.clusters)}"
            )
            if given.clusters < min(FEW_CLUSTERS, 2 * given.effective):
                few = how_few(given.clusters, given.clusters, unit)
            return f"{few}. Below {FEW_CLUSTERS}, confidence intervals may be too narrow."
        case "common-positives":
            return (
                f"The positives are the majority, at {pct(period.prevalence)}. The rare class may "
                "be the one that you look for."
            )
        case "labels-without-scores":
            such_as = f", such as {quoted(given.example)}" if given.example else ""
            return (
                f"Ids in the label file that have no score: "
                f"{whole(analysis.data.labels_without_scores)}{such_as}. They are left out. If "
                "they are positives that the model should have scored, its recall is lower than "
                "shown. If they were scored under other ids, any figure may be wrong."
            )
        case "dropped-rows" if given.score:
            return (
                f"Rows left out for a missing value: {whole(analysis.data.dropped)}. They score "
                f"clearly {given.score} than the rest, so the results, and recall above all, are "
                "biased."
            )
        case "dropped-rows":
            return (
                f"Rows left out for a missing value: {whole(analysis.data.dropped)}. If they "
                "differ from the rest, the results are biased."
            )
        case "trade-off":
            gap = next(gaps.told(given.pair, analysis, lean(given.pair)))
            return f"{opened(gap)} Give costs or a limit to say which matters more."
        case "partial-period":
            unit, several = period_name(period), len(given.starts) > 1
            return (
                f"The {unit}{'s' * several} of {listed([*map(str, given.starts)])} "
                f"{'are' if several else 'is'} only partly in the input, and so left out of the "
                "averages and of the choice of threshold."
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
            style = partial(amount, currency=analysis.options.currency)
            return (
                f"Ranking by score times the cost of a miss would save {style(given.saving.value)} "
                f"{per(period)}{span(given.saving, style)}, not {style(given.present.value)}. "
                "That holds only if each amount is known before its label: otherwise it is a leak."
            )
        case "similar-slices":
            return (
                f"{' and '.join(map(quoted, given.names))} are reported as two slices, though they "
                "differ only in letter case, spacing or a full stop. If they are one, spell them "
                "alike."
            )
    raise KeyError(diagnostic.code)


def _of_model(code: str, model: ModelResult, analysis: Analysis) -> str:
    options, name = analysis.options, quoted(model.name)
    scores, ties = model._plots.distributions, model.roc_auc_tie_range
    match code:
        case "drift" if model.recent and model.operating_point:
            return (
                f"The gain and the limits are judged from {dated(model.recent.start)} on. The "
                "charts and tables take in earlier cases too, which hides the change."
            )
        case "drift":
            return "Figures that take in cases from before the change may not hold now."
        case "recent-drop":
            return "If the last periods are the start of a change, the figures will not hold."
        case "weak-slice":
            return _of_slices(model, name if analysis.comparisons else "The model")
        case "worse-than-chance" if (model.roc_auc.high or 1) >= 0.5:
            value = area(model.roc_auc.value)
            return f"{name} has a ROC-AUC of {value}, below 0.5, though that could be chance."
        case "worse-than-chance":
            return f"{name} has a ROC-AUC of {area(model.roc_auc.value)}, worse than chance."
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
        case "limits-not-met" if model.recent and model._findings.limits.part == "recent":
            missed = shortfalls(analysis, model._findings.limits.reached)
            return f"{name} has clearly missed a limit since {dated(model.recent.start)}: {missed}."
        case "limits-not-met" if not options.chooses:
            missed = shortfalls(analysis, model._findings.limits.reached)
            return f"At the threshold given, {name} clearly misses a limit: {missed}."
        case "limits-not-met" if model.promised:
            return f"{name} misses the limits in the earlier periods or in the later ones."
        case "limits-not-met":
            return f"No threshold of {name} meets the limits, so the nearest is shown."
    raise KeyError(code)


def _change(code: str, model: ModelResult, analysis: Analysis) -> str:
    found, whose = model._drift, model.name if analysis.comparisons else None
    assert found
    if code == "drift":
        return drift.of_change(found, whose, own=model.name != analysis.decision.model)
    assert found.unsettled
    return drift.of_drop(found, found.unsettled, whose).why[0]


def _of_slices(model: ModelResult, subject: str) -> str:
    weak, told = model._findings.slices.weak, []
    for each in weak[:MOST_NAMED]:
        measure, style = SLICE_MEASURES[each.measure]
        told.append(
            f"{quoted(each.name)} ({measure} {style(each.value)}, against {style(each.others)} "
            "elsewhere)"
        )
    if more := {each.name for each in weak} - {each.name for each in weak[:MOST_NAMED]}:
        told.append(counted(len(more), "other slice"))
    return f"{subject} does clearly worse in {listed(told)}."
