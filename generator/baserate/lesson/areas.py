"""What the two areas measure, on few enough cases to check by hand."""

from dataclasses import dataclass

from baserate import Curve, OperatingPoint
from baserate.lesson.arithmetic import Bools
from baserate.lesson.arithmetic.metrics import random_order_ap, trapezoid_pr_area
from baserate.lesson.inputs import Inputs
from baserate.lesson.ranking import ranked


@dataclass(frozen=True)
class Areas:
    labels: Bools
    curve: Curve
    cases: int
    pairs: int
    pairs_won: int
    roc_auc: float
    first: OperatingPoint
    last: OperatingPoint
    ap: float
    trapezoid: float
    random_ap: float
    guesses: dict[str, float]  # at ROC-AUC, for the chapter's question


def run(inputs: Inputs) -> Areas:
    ranking = ranked(inputs.areas.ranking)
    curve, (first, last) = ranking.curve, ranking.catches.values()
    return Areas(
        labels=ranking.labels,
        curve=curve,
        cases=ranking.cases,
        pairs=ranking.pairs,
        pairs_won=ranking.pairs_won,
        roc_auc=ranking.roc_auc,
        first=first,
        last=last,
        ap=ranking.ap,
        trapezoid=trapezoid_pr_area(curve),
        random_ap=random_order_ap(int(curve.positives), ranking.cases),
        guesses={"zero": 0, "prevalence": curve.prevalence, "right": ranking.roc_auc},
    )
