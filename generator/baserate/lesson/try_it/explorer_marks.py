"""Where the explorer's marks go. Each is a list of points in a unit square, with y upwards.

Templates and CSS decide how a mark looks, so the browser only has to move its points:
docs/assets/js/explorer/marks.js repeats this file, and nothing else about the drawing.
"""

from itertools import pairwise

from baserate.lesson.try_it.explorer import ExplorerResult

Points = list[tuple[float, float]]
BAR_GAP = 0.07  # of a column, on each side
HEADROOM = 0.8  # the dearest threshold's height, which leaves room for labels above it


def _bars(shares: list[float], columns: range, direction: int) -> Points:
    """One outline for several bars, which grow up or down from the middle."""
    points = []
    for column in columns:
        left, right = (column + BAR_GAP) / len(shares), (column + 1 - BAR_GAP) / len(shares)
        end = (1 + direction * shares[column] / max(shares)) / 2
        points += [(left, 0.5), (left, end), (right, end), (right, 0.5)]
    return points


def _scores(view: ExplorerResult) -> dict[str, Points]:
    columns = len(view.positive_shares)
    cut = int(view.point.threshold) + 1  # the first column is the easy negatives'
    below, flagged = range(cut), range(cut, columns)
    return {
        "misses": _bars(view.positive_shares, below, 1),
        "catches": _bars(view.positive_shares, flagged, 1),
        "left_alone": _bars(view.negative_shares, below, -1),
        "false_alarms": _bars(view.negative_shares, flagged, -1),
        "threshold": [(cut / columns, 1), (cut / columns, 0)],
    }


def _curves(view: ExplorerResult) -> dict[str, Points]:
    points, chosen = [option.point for option in reversed(view.options)], view.point
    roc = [*((point.false_positive_rate, point.recall) for point in points), (1, 1)]
    pr: Points = []
    for before, point in pairwise(points):
        if point.precision is not None and point.tp > before.tp:
            pr += [(before.recall, point.precision), (point.recall, point.precision)]
    return {
        "roc": roc,
        "roc_area": [*roc, (1, 0)],
        "roc_point": [(chosen.false_positive_rate, chosen.recall)],
        "pr": pr,
        "pr_area": [(0, 0), *pr, (1, 0)],
        "pr_point": [] if chosen.precision is None else [(chosen.recall, chosen.precision)],
    }


def _costs(view: ExplorerResult) -> dict[str, Points]:
    columns = len(view.options)
    line = [
        ((column + 0.5) / columns, HEADROOM * option.cost / view.highest_cost)
        for column, option in enumerate(view.options)
    ]
    limit = view.review.lowest_threshold / columns
    return {
        "cost": line,
        "cost_point": [line[int(view.point.threshold)]],
        "cheapest": [line[int(view.cheapest_that_fits.point.threshold)]],
        "highest_cost": [(0, HEADROOM), (1, HEADROOM)],
        "over_capacity": [(0, 0), (0, 1), (limit, 1), (limit, 0)],
        "capacity": [(limit, 1), (limit, 0)] if limit else [],
    }


def marks(view: ExplorerResult) -> dict[str, Points]:
    return _scores(view) | _curves(view) | _costs(view)
