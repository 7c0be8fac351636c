"""The words of each verdict that advises no rule."""

from baserate.analysis.verdict import constraint_notes
from baserate.analysis.verdict.baselines import unbeaten
from baserate.analysis.verdict.phrases import how_few, listed, quoted, span
from baserate.analysis.verdict.wording import Facts, Said, against_baselines
from baserate.formats import pct, short_area, words

LEAST_CASES = 10  # effective ones of each class, below which nothing is advised
WORTH_A_LOOK = 0.7  # a ROC-AUC that it would be a pity to dismiss


def too_little_data(facts: Facts) -> Said:
    policy = facts.policy
    places = {policy: ""}
    if policy.promised:
        places = {policy: " in the later periods", policy.promised: " in the earlier periods"}
    effective, count, noun, where = min(
        (effective, count, noun, where)
        for part, where in places.items()
        for effective, count, noun in zip(
            part.dataset.effective_cases,
            part.dataset.totals.cases,
            ("positive", "negative"),
            strict=True,
        )
    )
    why = f"{how_few(count, effective, noun, where)}, and advice needs at least {LEAST_CASES}."
    if round(effective, 6) >= LEAST_CASES:
        unit = "period" if policy.dataset.periods_are_clusters else "cluster"
        why = (
            f"All or most of one class{places[policy]} falls in a single {unit}, so nothing shows "
            f"how far another {unit} might differ."
        )
    remedy = "Do not act on these figures: collect more."
    return "Too little data to advise", [why, remedy, *against_baselines(facts)]


def no_better_than_chance(facts: Facts) -> Said:
    best = max(facts.models, key=lambda model: model.roc_auc.value or 0)
    roc_auc = best.roc_auc
    subject = f"The best ROC-AUC, that of {quoted(best.name)}," if facts.comparisons else "ROC-AUC"
    sentences = [
        f"{subject} is {short_area(roc_auc.value or 0)}{span(roc_auc, short_area)}, and a coin "
        "toss gets 0.5."
    ]
    if (roc_auc.low or 0) > 0.5 and facts.comparisons:
        sentences.append(f"The best of {words(len(facts.models))} can do that well by luck.")
    if wrong := [quoted(each.name) for each in facts.models if (each.roc_auc.high or 1) < 0.5]:
        who = listed(wrong) if facts.comparisons else "The model"
        verb = "ranks" if len(wrong) == 1 else "rank"
        remedy = "leave out" if facts.options.lower_is_positive else "add"
        sentences.append(
            f"{who} {verb} cases the wrong way round: check which label is positive, or {remedy} "
            "--lower-is-positive."
        )
    elif (roc_auc.high or 0) >= WORTH_A_LOOK and roc_auc.se:
        sentences.append("Do not act on these scores yet: more data could change this.")
    else:
        sentences.append("The data give no reason to act on these scores.")
    return "No better than chance", [*sentences, *against_baselines(facts)]


def limits_not_met(facts: Facts) -> Said:
    if facts.options.threshold is not None:
        who = {1: "This threshold exceeds", 2: "Both models exceed"}
        headline = f"{who.get(len(facts.models), 'Every model exceeds')} the capacity"
    elif facts.policy.promised and not facts.policy.promised.shortfall:
        headline = "The limits did not hold in the later periods"
    else:
        headline = f"No {'model' if facts.comparisons else 'threshold'} meets the limits"
    nearest = [f"{facts.name} comes nearest."] if facts.comparisons else []
    missed = constraint_notes.of_limits(facts.policy, facts.period)
    return headline, [*nearest, *missed, *against_baselines(facts)]


def no_gain(facts: Facts) -> Said:
    baseline = next(each for each in unbeaten(facts.policy) if each.meets_limits)
    hopes = [
        f"{quoted(model.name)} may do better, but is not clearly better than {facts.name}."
        for policy, model in zip(facts.policies, facts.models, strict=True)
        if model.meets_limits and not any(each.meets_limits for each in unbeaten(policy))
    ]
    return f"No gain over flagging {baseline.flags}", [*against_baselines(facts), *hopes[:1]]


def no_goal(facts: Facts) -> Said:
    roc_auc, ap = facts.model.roc_auc, facts.model.average_precision
    where = "" if (roc_auc.value or 0) > 0.5 else " among its highest scores"
    return "Give a goal to get a threshold", [
        f"The model beats chance{where}, with a ROC-AUC of {short_area(roc_auc.value or 0)} and "
        f"an average precision of {short_area(ap.value or 0)} at a prevalence of "
        f"{pct(facts.period.prevalence)}.",
        "A threshold needs costs, a capacity, or a minimum recall or precision.",
    ]
