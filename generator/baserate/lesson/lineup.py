"""The row of cases along which the reader drags the threshold, in the first two chapters."""

from dataclasses import dataclass

from baserate import Curve, OperatingPoint
from baserate.lesson.inputs import Inputs
from baserate.lesson.ranking import Ranking, ranked


@dataclass(frozen=True)
class Cut:
    """docs/assets/js/lesson/lineup.js repeats this in the browser, under the same names."""

    flagged: int
    point: OperatingPoint


@dataclass(frozen=True)
class Lineup:
    ranking: Ranking
    cuts: list[Cut]  # from flagging no case to flagging all
    start: Cut
    example: OperatingPoint  # the same, under ids that do not follow the slider
    model: Curve  # the lesson's, to draw beside it


def run(inputs: Inputs) -> Lineup:
    ranking = ranked(inputs.lineup.ranking)
    cuts = [Cut(flagged, ranking.top(flagged)) for flagged in range(ranking.cases + 1)]
    start = cuts[ranking.cases // 2]
    return Lineup(ranking, cuts, start, start.point, inputs.model.curve("rare"))
