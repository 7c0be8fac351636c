"""Published figures about one threshold: counts, rates and Bayes' rule."""

from baserate import Curve, OperatingPoint, precision_at, wilson_interval
from baserate.lesson.arithmetic import diagnostics, metrics
from baserate.lesson.reference.reproduced_checks import Figures, check

VICKERS = {"cases": 902, "positives": 87, "risk": 0.1, "tp": 65, "fp": 225}
AXELSSON = {"prevalence": 2e-5, "false_positive_rate": 1e-5, "perfect": 1.0, "realistic": 0.7}
WONG = {"stays": 38_455, "sepsis": 2_552, "alerts": 6_971, "missed": 1_709}
PUZZLES = {  # recall, false positive rate, prevalence, and the published precision in percent
    "eddy": (0.8, 0.096, 0.01, "7.8"),
    "tversky": (0.8, 0.2, 0.15, "41"),
    "cdc": (0.9, 0.05, 0.05, "49"),
}
CASSCELLS = (1, 0.05, 0.001)
GIGERENZER = (0.9, 0.09, 0.01, 1_000)  # and the number of women
PEPE = {"odds_ratio": 3, "false_positive_rate": 0.1}
ALTMAN_PREVALENCE = 0.25
# TP, FP, FN and TN
ALTMAN = (231, 32, 27, 54)
FINLEY = (28, 72, 23, 2_680)
MARKAKI = {"trial": ((69, 2_012, 201, 43_105), "3.3"), "model": ((103, 1_978, 167, 43_139), "4.95")}
JAMES = {  # and the published percentages of errors, and of positives missed
    "high": ((81, 23, 252, 9_644), "2.75", "75.7"),
    "low": ((195, 235, 138, 9_432), "3.73", "41.4"),
}
NEWCOMBE = {  # successes, trials, and the ends of Wilson's interval
    "common": (81, 263, "0.2553", "0.3662"),
    "uncommon": (15, 148, "0.0624", "0.1605"),
    "never": (0, 20, "0.0000", "0.1611"),
    "once": (1, 29, "0.0061", "0.1718"),
}


def _counts(point: OperatingPoint) -> Figures:
    names = ("tp", "fp", "fn", "tn", "alerts", "positives", "cases")
    return {name: getattr(point, name) for name in names}


def _rates(point: OperatingPoint) -> Figures:
    return {name: getattr(point, name) for name in ("recall", "false_positive_rate", "prevalence")}


def vickers() -> Figures:
    tp, fp, positives, risk = (VICKERS[key] for key in ("tp", "fp", "positives", "risk"))
    negatives = VICKERS["cases"] - positives
    curve = Curve.from_counts([1, 0], [tp, positives - tp], [fp, negatives - fp])
    return {
        **VICKERS,
        "model": check("0.0443", metrics.net_benefit(curve.at(1), risk)),
        "treat_all": check("-0.0039", metrics.net_benefit(curve.at(0), risk)),
    }


def axelsson() -> Figures:
    def percent(recall: str) -> float:
        rates = AXELSSON[recall], AXELSSON["false_positive_rate"], AXELSSON["prevalence"]
        return 100 * float(precision_at(*rates))

    return {
        **AXELSSON,
        "perfect_precision": check("66", percent("perfect"), 1),
        "realistic_precision": check("58", percent("realistic")),
    }


def wong() -> Figures:
    tp = WONG["sepsis"] - WONG["missed"]
    fp = WONG["alerts"] - tp
    point = OperatingPoint(0, tp, fp, WONG["missed"], WONG["stays"] - WONG["sepsis"] - fp)
    return {
        **WONG,
        "recall": check("33", 100 * point.recall),
        "alerts_per_catch": check("8", point.alerts / point.tp),
        "precision": point.tp / point.alerts,
        "published_roc_auc": 0.63,
    }


def puzzle(name: str) -> Figures:
    recall, false_positive_rate, prevalence, published = PUZZLES[name]
    point = diagnostics.expected_point(recall, false_positive_rate, prevalence)
    return {**_rates(point), "precision": check(published, 100 * point.tp / point.alerts)}


def casscells() -> Figures:
    point = diagnostics.expected_point(*CASSCELLS)
    return {**_rates(point), "alerts_per_catch": check("51", point.alerts / point.tp)}


def gigerenzer() -> Figures:
    point = diagnostics.expected_point(*GIGERENZER)
    counts = {"alerts": check("98", point.alerts), "catches": check("9", point.tp)}
    return {**_rates(point), "cases": point.cases, **counts}


def pepe() -> Figures:
    rate = PEPE["false_positive_rate"]
    odds = PEPE["odds_ratio"] * rate / (1 - rate)
    return {**PEPE, "recall": check("25", 100 * odds / (1 + odds))}


def altman() -> Figures:
    study = OperatingPoint(1, *ALTMAN)
    moved = diagnostics.expected_point(study.recall, study.false_positive_rate, ALTMAN_PREVALENCE)
    return {
        **_counts(study),
        "prevalence": study.prevalence,
        "lower_prevalence": ALTMAN_PREVALENCE,
        "ppv": check("0.88", study.tp / study.alerts),
        "lower_ppv": check("0.45", moved.tp / moved.alerts),
        "lower_npv": check("0.95", diagnostics.npv(moved) or 0),
    }


def finley() -> Figures:
    point = OperatingPoint(1, *FINLEY)
    never = OperatingPoint(1, 0, 0, point.positives, point.negatives)
    return {
        **_counts(point),
        "accuracy": check("96.6", 100 * point.accuracy),
        "accuracy_of_never": check("98.2", 100 * never.accuracy),
    }


def markaki() -> Figures:
    rules = {}
    for name, (counts, published) in MARKAKI.items():
        point = OperatingPoint(1, *counts)
        rules[name] = {**_counts(point), "ppv": check(published, 100 * point.tp / point.alerts)}
    return rules


def james() -> Figures:
    thresholds = {}
    for name, (counts, errors, missed) in JAMES.items():
        point = OperatingPoint(1, *counts)
        thresholds[name] = {
            **_counts(point),
            "errors": check(errors, 100 * (1 - point.accuracy)),
            "missed": check(missed, 100 * (1 - point.recall)),
        }
    return thresholds


def newcombe() -> Figures:
    examples: dict[str, Figures] = {}
    for name, (successes, trials, low, high) in NEWCOMBE.items():
        lowest, highest = map(float, wilson_interval(successes / trials, trials))
        ends = {"low": check(low, lowest), "high": check(high, highest)}
        examples[name] = {"successes": successes, "trials": trials, **ends}
    return examples
