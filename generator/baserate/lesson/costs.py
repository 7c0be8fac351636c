"""The threshold as a decision about costs and capacity."""

from dataclasses import asdict, dataclass

import numpy as np

from baserate import OperatingPoint
from baserate.lesson.arithmetic import Floats, thresholds
from baserate.lesson.inputs import Inputs

# In the published model, each cost in the table puts the break-even line on top of a score's risk.
WORKED_MULTIPLE = 2


@dataclass(frozen=True)
class Choice:
    miss_cost: float
    break_even: float
    point: OperatingPoint
    cost: float
    cost_of_nothing: float
    cost_of_everything: float
    cost_at_lesson_threshold: float
    cost_of_misses: Floats  # at each score, then on flagging nothing
    cost_of_false_alarms: Floats
    agrees: bool  # the break-even risk flags just what the cheapest threshold does


@dataclass(frozen=True)
class Capacity:
    reviews: int
    top_score_cases: float
    catches: float
    precision: float
    recall: float


@dataclass(frozen=True)
class Payment:
    risk: float
    amount: float
    expected_loss: float


@dataclass(frozen=True)
class Costs:
    false_alarm_cost: float
    scores: Floats
    risks: Floats
    choices: dict[str, Choice]
    worked: Choice  # the one whose break-even risk is drawn
    worked_cases: float  # for each positive, at that risk
    top_risk: float
    next_to_top_risk: float
    capacity: Capacity
    payments: dict[str, Payment]


def _choice(inputs: Inputs, miss_cost: float) -> Choice:
    model = inputs.model
    curve, costs = model.curve("rare"), (miss_cost, inputs.costs.false_alarm)
    point, break_even = curve.cheapest(*costs), thresholds.break_even_risk(*costs)
    points = [curve.at(threshold) for threshold in (*model.scores(), np.inf)]
    worth_flagging = model.risks("rare") >= break_even
    return Choice(
        miss_cost=miss_cost,
        break_even=break_even,
        point=point,
        cost=thresholds.total_cost(point, *costs),
        cost_of_nothing=thresholds.total_cost(points[-1], *costs),
        cost_of_everything=thresholds.total_cost(points[0], *costs),
        cost_at_lesson_threshold=thresholds.total_cost(model.operating_point("rare"), *costs),
        cost_of_misses=miss_cost * np.array([each.fn for each in points]),
        cost_of_false_alarms=inputs.costs.false_alarm * np.array([each.fp for each in points]),
        agrees=all(worth_flagging == (model.scores() >= point.threshold)),
    )


def run(inputs: Inputs) -> Costs:
    model, capacity = inputs.model, inputs.costs.capacity
    miss_costs = {"equal": inputs.costs.false_alarm, **asdict(inputs.costs.miss)}
    curve, risks = model.curve("rare"), model.risks("rare")
    catches = curve.expected_tp(capacity)
    # A whole number of false alarms, so that the worked example has a whole number of cases.
    worth = round(WORKED_MULTIPLE * inputs.costs.miss.moderate / inputs.costs.false_alarm)
    worked = _choice(inputs, worth * inputs.costs.false_alarm)
    return Costs(
        false_alarm_cost=inputs.costs.false_alarm,
        scores=model.scores(),
        risks=risks,
        choices={name: _choice(inputs, cost) for name, cost in miss_costs.items()},
        worked=worked,
        worked_cases=worth + 1,
        top_risk=risks[-1],
        next_to_top_risk=risks[-2],
        payments={
            name: Payment(**given, expected_loss=given["risk"] * given["amount"])
            for name, given in asdict(inputs.costs.payments).items()
        },
        capacity=Capacity(
            reviews=capacity,
            top_score_cases=curve.at(model.scores()[-1]).alerts,
            catches=catches,
            precision=catches / capacity,
            recall=catches / curve.positives,
        ),
    )
