// Where the marks go, as in lesson/try_it/explorer_marks.py: points in a unit square, y upwards.
/* exported Marks */
"use strict";

const Marks = (() => {
  const BAR_GAP = 0.07;
  const HEADROOM = 0.8;

  const upright = (x) => [[x, 1], [x, 0]];

  // One outline for several bars, which grow up or down from the middle.
  function bars(shares, from, to, direction, largest = Math.max(...shares)) {
    return shares.slice(from, to).flatMap((share, offset) => {
      const left = (from + offset + BAR_GAP) / shares.length;
      const right = (from + offset + 1 - BAR_GAP) / shares.length;
      const end = (1 + (direction * share) / largest) / 2;
      return [[left, 0.5], [left, end], [right, end], [right, 0.5]];
    });
  }

  function scores(view) {
    const columns = view.positive_shares.length;
    const cut = view.point.threshold + 1;
    return {
      misses: bars(view.positive_shares, 0, cut, 1),
      catches: bars(view.positive_shares, cut, columns, 1),
      left_alone: bars(view.negative_shares, 0, cut, -1),
      false_alarms: bars(view.negative_shares, cut, columns, -1),
      threshold: upright(cut / columns),
    };
  }

  // The operating points run from flagging nothing to flagging most.
  function curves(points, chosen) {
    const roc = [...points.map((point) => [point.false_positive_rate, point.recall]), [1, 1]];
    const pr = points.slice(1).flatMap((point, index) => {
      const before = points[index];
      const step = [[before.recall, point.precision], [point.recall, point.precision]];
      return point.tp > before.tp ? step : [];
    });
    return {
      roc,
      roc_area: [...roc, [1, 0]],
      roc_point: [[chosen.false_positive_rate, chosen.recall]],
      pr,
      pr_area: [[0, 0], ...pr, [1, 0]],
      pr_point: chosen.precision === null ? [] : [[chosen.recall, chosen.precision]],
    };
  }

  // `across` gives a threshold's place, and `limit` is the place where the capacity is reached.
  function costs(view, across, limit) {
    const place = ({ point, cost }) => [
      across(point.threshold),
      (HEADROOM * cost) / (view.highest_cost || 1),
    ];
    return {
      cost: view.options.map(place),
      cost_point: [place(view)],
      cheapest: [place(view.cheapest_that_fits)],
      highest_cost: [[0, HEADROOM], [1, HEADROOM]],
      over_capacity: [[0, 0], [0, 1], ...upright(limit)],
      capacity: limit ? upright(limit) : [],
    };
  }

  function of(view) {
    const columns = view.options.length;
    const across = (threshold) => (threshold + 0.5) / columns;
    return {
      ...scores(view),
      ...curves(view.options.map((option) => option.point).reverse(), view.point),
      ...costs(view, across, view.review.lowest_threshold / columns),
    };
  }

  return { of, upright, bars, curves, costs };
})();
