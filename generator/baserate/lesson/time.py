"""Four ways in which time makes a test mislead: busy days, drift, late labels, a random split."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from baserate import Evaluation, OperatingPoint, evaluate
from baserate.lesson import bell_curves, splits
from baserate.lesson.arithmetic import Floats
from baserate.lesson.arithmetic.diagnostics import expected_point
from baserate.lesson.days import Day, days_of

SEED = 0
ROC_AUC = 0.9
PREVALENCE = 0.01
WEEK = {"Mon": 4, "Tue": 4, "Wed": 4, "Thu": 5, "Fri": 8, "Sat": 27, "Sun": 18}  # thousands
GOAL: dict[str, Any] = {"capacity": 200, "miss_cost": 20, "review_cost": 1}
RECALL, FALSE_POSITIVE_RATE = 0.6, 0.01  # of the rule that drifts, and whose labels are late
WEEKS, WEEKLY_CASES = 12, 100_000
LAST_PREVALENCE = 0.005
MEAN_DELAY = 30  # days until a miss is reported; the delay is exponential
RECENT_DAYS = 30
MATURE_SHARE = 0.95  # of the labels, before a day is worth scoring


@dataclass(frozen=True)
class BusyDays:
    capacity: float
    miss_cost: float
    review_cost: float
    names: list[str]
    days: list[Day]  # at the threshold for the average day
    # The operating points of three evaluations, for the page.
    promised: object
    delivered: object
    chosen: object  # the best threshold when the capacity binds each day


@dataclass(frozen=True)
class World:
    weeks: list[OperatingPoint]
    first: OperatingPoint
    last: OperatingPoint
    cause: str | None  # as a report finds it


@dataclass(frozen=True)
class LateLabels:
    mean_delay: int
    recall: float
    recent_days: int
    recent_recall: float
    mature_share: float
    wait: float
    ages: Floats
    measured: Floats


@dataclass(frozen=True)
class Time:
    busy: BusyDays
    weeks: int
    rarer: World
    weaker: World
    late: LateLabels
    splits: splits.Splits


def _busy_days() -> BusyDays:
    cases = np.array(list(WEEK.values())) * 1_000
    days = [bell_curves.typical_sample(ROC_AUC, n * PREVALENCE, n - n * PREVALENCE) for n in cases]
    labels, scores, counts = (np.concatenate(column) for column in zip(*days, strict=True))
    day = np.repeat(np.arange(len(days)), [len(each[0]) for each in days])

    def evaluated(**options: Any) -> Evaluation:
        return evaluate(labels, scores, count=counts, **GOAL, **options)

    promised = evaluated(volume=cases.mean()).models[0].operating_point
    assert promised
    capped = evaluated(time=day, threshold=promised.threshold)
    return BusyDays(
        **GOAL,
        names=list(WEEK),
        days=days_of(capped),
        promised=promised,
        delivered=capped.models[0].operating_point,
        chosen=evaluated(time=day).models[0].operating_point,
    )


def _world(recalls: Floats, prevalences: Floats) -> World:
    weeks = [
        expected_point(recall, FALSE_POSITIVE_RATE, prevalence, WEEKLY_CASES)
        for recall, prevalence in np.broadcast(recalls, prevalences)
    ]
    counts = np.round([(week.tp, week.fp, week.fn, week.tn) for week in weeks]).ravel()
    labels, flags = np.tile([1, 0, 1, 0], WEEKS), np.tile([1, 1, 0, 0], WEEKS)
    result = evaluate(labels, flags, count=counts, time=np.arange(WEEKS).repeat(4), threshold=1)
    drift = result.models[0].drift
    return World(weeks, weeks[0], weeks[-1], drift.cause if drift else None)


def _late_labels() -> LateLabels:
    def measured(reported: Any) -> Any:
        return RECALL / (RECALL + (1 - RECALL) * reported)

    ages, wait = np.linspace(0, 4 * MEAN_DELAY, 61), -MEAN_DELAY * np.log(1 - MATURE_SHARE)
    recently_reported = 1 + MEAN_DELAY / RECENT_DAYS * np.expm1(-RECENT_DAYS / MEAN_DELAY)
    return LateLabels(
        mean_delay=MEAN_DELAY,
        recall=RECALL,
        recent_days=RECENT_DAYS,
        recent_recall=measured(recently_reported),
        mature_share=MATURE_SHARE,
        wait=wait,
        ages=ages,
        measured=measured(-np.expm1(-ages / MEAN_DELAY)),
    )


def run() -> Time:
    prevalences = np.linspace(PREVALENCE, LAST_PREVALENCE, WEEKS)
    odds = prevalences / (1 - prevalences)
    return Time(
        busy=_busy_days(),
        weeks=WEEKS,
        rarer=_world(np.full(WEEKS, RECALL), prevalences),
        # Precision depends on recall times the odds, so this loses just as much of it.
        weaker=_world(RECALL * odds / odds[0], np.full(WEEKS, PREVALENCE)),
        late=_late_labels(),
        splits=splits.compare(np.random.RandomState(SEED)),
    )
