"""The words of each verdict that advises no rule."""

from baserate.analysis.verdict.decision import LEAST_CASES
from baserate.formats import pct, short_area, words
from baserate.report.wording import constraint_notes
from baserate.report.wording.phrases import how_few, listed, quoted, span
from baserate.report.wording.verdict_context import VerdictContext, Wording, against_baselines

WORTH_A_LOOK = 0.7  # a ROC-AUC that it would be a pity to dismiss


def too_little_data(context: VerdictContext) -> Wording:
    shortage = context.decision.shortage
    assert shortage
    where = f" in the {shortage.part} periods" if shortage.part else ""
    few = how_few(shortage.cases, shortage.effective, shortage.label, where)
    why = f"{few}, and advice needs at least {LEAST_CASES}."
    if shortage.is_one_cluster:
        unit = "period" if context.periods_are_clusters else "cluster"
        why = (
            f"All or most of one class{where and ' in the later periods'} falls in a single "
            f"{unit}, so nothing shows how far another {unit} might differ."
        )
    remedy = "Do not act on these figures: collect more."
    return "Too little data to advise", [why, remedy, *against_baselines(context)]


def no_better_than_chance(context: VerdictContext) -> Wording:
    best = max(context.models, key=lambda model: model.roc_auc.value or 0)
    roc_auc = best.roc_auc
    subject = (
        f"The best ROC-AUC, that of {quoted(best.name)}," if context.comparisons else "ROC-AUC"
    )
    sentences = [
        f"{subject} is {short_area(roc_auc.value or 0)}{span(roc_auc, short_area)}, and a coin "
        "toss gets 0.5."
    ]
    if (roc_auc.low or 0) > 0.5 and context.comparisons:
        sentences.append(f"The best of {words(len(context.models))} can do that well by luck.")
    if wrong := [quoted(each.name) for each in context.models if (each.roc_auc.high or 1) < 0.5]:
        who = listed(wrong) if context.comparisons else "The model"
        verb = "ranks" if len(wrong) == 1 else "rank"
        remedy = "leave out" if context.options.lower_is_positive else "add"
        sentences.append(
            f"{who} {verb} cases the wrong way round: check which label is positive, or {remedy} "
            "--lower-is-positive."
        )
    elif (roc_auc.high or 0) >= WORTH_A_LOOK and roc_auc.se:
        sentences.append("Do not act on these scores yet: more data could change this.")
    else:
        sentences.append("The data give no reason to act on these scores.")
    return "No better than chance", [*sentences, *against_baselines(context)]


def limits_not_met(context: VerdictContext) -> Wording:
    missed = context.decision.missed
    assert missed
    if context.options.threshold is not None:
        who = {1: "This threshold exceeds", 2: "Both models exceed"}
        headline = f"{who.get(len(context.models), 'Every model exceeds')} the capacity"
    elif missed.is_later_only:
        headline = "The limits did not hold in the later periods"
    else:
        headline = f"No {'model' if context.comparisons else 'threshold'} meets the limits"
    nearest = [f"{context.name} comes nearest."] if context.comparisons else []
    notes = constraint_notes.of_missed(context, missed)
    return headline, [*nearest, *notes, *against_baselines(context)]


def no_gain(context: VerdictContext) -> Wording:
    unbeaten = context.decision.unbeaten
    baseline = next(each for each in unbeaten[context.model.name] if each.meets_limits)
    hopes = [
        f"{quoted(model.name)} may do better, but is not clearly better than {context.name}."
        for model in context.models
        if model.meets_limits and not any(each.meets_limits for each in unbeaten[model.name])
    ]
    return f"No gain over flagging {baseline.flags}", [*against_baselines(context), *hopes[:1]]


def no_goal(context: VerdictContext) -> Wording:
    roc_auc, ap = context.model.roc_auc, context.model.average_precision
    where = "" if (roc_auc.value or 0) > 0.5 else " among its highest scores"
    return "Give a goal to get a threshold", [
        f"The model beats chance{where}, with a ROC-AUC of {short_area(roc_auc.value or 0)} and "
        f"an average precision of {short_area(ap.value or 0)} at a prevalence of "
        f"{pct(context.period.prevalence)}.",
        "A threshold needs costs, a capacity, or a minimum recall or precision.",
    ]
