"""What templates/lesson/lineup.jinja needs besides results: coordinates and its script's inputs."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup

from baserate.lesson.chapters.lineup import Lineup
from baserate.lesson.try_it.widgets import as_attribute


@dataclass(frozen=True)
class Step:
    """What flagging one more case adds to a curve, in a unit square."""

    points: Markup
    end: Markup  # the CSS that puts a dot there


@dataclass(frozen=True)
class LineupWidget:
    inputs: Markup
    slider: Markup  # the attributes of the range input
    place: Markup  # the CSS that puts the threshold at its start
    roc: list[Step]
    pr: list[Step]


def _step(points: Iterable[tuple[float, float]]) -> Step:
    pairs = [(f"{x:.3f}", f"{y:.3f}") for x, y in points]
    return Step(Markup(" ".join(map(",".join, pairs))), Markup("--x:{};--y:{}").format(*pairs[-1]))


def run(lineup: Lineup) -> LineupWidget:
    cases, start, roc, pr = lineup.ranking.cases, lineup.start.flagged, [], []
    for before, after in pairwise(cut.point for cut in lineup.cuts):
        roc.append(_step((point.false_positive_rate, point.recall) for point in (before, after)))
        # Up or down first and then across, so that the area beneath is AP.
        height = after.tp / after.alerts
        came_from = height if before.precision is None else before.precision
        pr.append(
            _step([(before.recall, came_from), (before.recall, height), (after.recall, height)])
        )
    inputs = {
        "start": {"flagged": start},
        "stops": {"flagged": list(range(cases + 1))},
        "labels": lineup.ranking.labels.tolist(),
    }
    return LineupWidget(
        inputs=as_attribute(inputs),
        slider=Markup(f'min="0" max="{cases}" value="{start}"'),
        place=Markup(f"--cut:{start / cases}"),
        roc=roc,
        pr=pr,
    )
