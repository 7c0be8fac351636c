// What the linked pictures show of a reader's own cases, at any settings. No DOM here.
/* global Arithmetic, Axis, Marks */
/* exported Findings */
"use strict";

const Findings = (() => {
  const DETAIL = 300; // a drawn line follows its curve to one part in this many
  const SLIDER_STOPS = 50; // for each class

  // A short number that flags the same cases as the cut's own score, with the file's sign.
  function thresholdAt({ curve: { scores }, sign }, cut) {
    const [score, below = -Infinity] = [scores[cut], scores[cut - 1]];
    for (let digits = 6; digits < 17; digits++) {
      const unit = 10 ** (Math.floor(Math.log10(Math.abs(score))) - digits + 1);
      const tries = [score, score - unit / 2].map((value) => Number(value.toPrecision(digits)));
      const short = tries.find((value) => below < value && value <= score);
      if (short !== undefined) return sign * short + 0;
    }
    return sign * score + 0;
  }

  // The cuts at the corners of both curves, less those that no screen could show.
  function drawnCuts({ scores, steps, tp, fp }) {
    const cuts = [scores.length];
    for (const cut of steps) {
      const last = cuts.at(-1);
      const moved = (tp[cut] - tp[last]) / tp[0] + (fp[cut] - fp[last]) / fp[0];
      if (moved >= 1 / DETAIL || cut === steps.at(-1)) cuts.push(cut + 1, cut);
    }
    return cuts;
  }

  // Even steps of recall, and steps of the false positive rate that shrink towards the top.
  function sliderCuts({ scores, tp, fp }) {
    const shares = Array.from({ length: SLIDER_STOPS }, (_, stop) => (stop + 1) / SLIDER_STOPS);
    if (scores.length <= 2 * SLIDER_STOPS) return [...scores.keys()];
    const cuts = shares.flatMap((share) => [
      Axis.cutFlagging(tp, share),
      Axis.cutFlagging(fp, share ** 3),
    ]);
    return [...new Set([0, ...cuts, scores.length - 1])].sort((one, other) => one - other);
  }

  function warnings(curve, areas, { positives, negatives }, inputs) {
    // Mann and Whitney's standard error, if the scores knew nothing of the labels.
    const noise = Math.sqrt((positives + negatives + 1) / (12 * positives * negatives));
    const reversed = areas.roc_auc < 0.5 - 1e-12;
    return {
      few_positives: positives < inputs.few_cases * (1 - 1e-12),
      few_negatives: negatives < inputs.few_cases * (1 - 1e-12),
      reversed,
      like_chance: !reversed && areas.roc_auc < 0.5 + inputs.z * noise,
      constant: curve.scores.length === 1,
      two_values: curve.scores.length === 2,
      common_positives: curve.tp[0] > curve.fp[0],
    };
  }

  // Everything that no setting changes. `positive` is a side of the cases.
  function modelOf(cases, positive, lowerIsPositive, inputs) {
    const ordered = (values) => (lowerIsPositive ? values.toReversed() : values);
    const sign = lowerIsPositive ? -1 : 1;
    const curve = Arithmetic.curveOf({
      scores: lowerIsPositive ? ordered(cases.scores).map((score) => -score) : cases.scores,
      positives: ordered(cases.sides[positive]),
      negatives: ordered(cases.sides[1 - positive]),
    });
    const areas = Arithmetic.areas(curve);
    const effective = {
      positives: cases.effective[positive],
      negatives: cases.effective[1 - positive],
    };
    return {
      curve,
      sign,
      areas,
      effective,
      whole: Arithmetic.pointAt(curve, 0),
      axis: Axis.of(curve, sign),
      drawn: drawnCuts(curve),
      thresholds: sliderCuts(curve).map((cut) => thresholdAt({ curve, sign }, cut)),
      // Makes the two classes' errors weigh about the same, so that the first view is no extreme.
      guessed_miss_cost: Math.max(Number((curve.fp[0] / curve.tp[0]).toPrecision(1)), 1),
      warnings: warnings(curve, areas, effective, inputs),
    };
  }

  // As in the report: negatives are reweighted to the prevalence, then all cases to the volume.
  function reweighted(curve, { prevalence, volume }) {
    const [positives, negatives] = [curve.tp[0], curve.fp[0]];
    const weight = prevalence ? (positives / prevalence - positives) / negatives : 1;
    const scale = volume ? volume / (positives + weight * negatives) : 1;
    return { ...curve, positive_weight: scale, negative_weight: weight * scale };
  }

  // The share of a class in each bar, of those that the cut flags.
  const barShares = (flagged, { edges }, cut) =>
    edges
      .slice(1)
      .map(
        (end, bar) =>
          (flagged[Math.max(edges[bar], cut)] - flagged[Math.max(end, cut)]) / flagged[0],
      );

  function scoreMarks({ curve, axis }, cut, threshold) {
    const [positives, negatives] = [curve.tp, curve.fp].map((side) => barShares(side, axis, 0));
    const [tallest, deepest] = [Math.max(...positives), Math.max(...negatives)];
    const bars = (shares, direction, largest) =>
      Marks.bars(shares, 0, shares.length, direction, largest);
    const marks = {
      misses: bars(positives, 1, tallest),
      catches: bars(barShares(curve.tp, axis, cut), 1, tallest),
      left_alone: bars(negatives, -1, deepest),
      false_alarms: bars(barShares(curve.fp, axis, cut), -1, deepest),
      threshold: Marks.upright(axis.place(threshold)),
    };
    return { marks, largest_positive_share: tallest, largest_negative_share: deepest };
  }

  function costMarks(axis, curve, prices, view) {
    const cutAt = (threshold) => Arithmetic.countBelow(curve.scores, threshold);
    const along = Array.from({ length: DETAIL + 1 }, (_, step) => axis.scoreAt(step / DETAIL));
    const marked = [view, view.cheapest_that_fits].map(({ point }) => point.threshold);
    const thresholds = [-Infinity, ...along, ...marked, Infinity].sort(
      (one, other) => one - other || 0,
    );
    const costs = thresholds.map((threshold) => Arithmetic.costAt(curve, cutAt(threshold), prices));
    // Flagging all or none can cost so much that the valley between them would look flat.
    const enough = Math.max(
      3 * Math.min(costs[0], costs.at(-1)),
      view.cost,
      view.cheapest_that_fits.cost,
    );
    const highest_cost = Number(Math.min(Math.max(...costs), enough || Infinity).toPrecision(2));
    const options = thresholds.map((threshold, index) => ({
      point: { threshold },
      cost: Math.min(costs[index], 2 * highest_cost),
    }));
    const tooLow = curve.scores[cutAt(view.review.lowest_threshold) - 1];
    const limit = tooLow === undefined ? 0 : axis.place(tooLow);
    return {
      marks: Marks.costs({ ...view, options, highest_cost }, axis.place, limit),
      highest_cost,
    };
  }

  // A setting of null is one that the reader left empty.
  function at(model, given, inputs) {
    const curve = reweighted(model.curve, given);
    const prices = {
      miss: given.miss_cost ?? model.guessed_miss_cost,
      false_alarm: given.false_alarm_cost ?? inputs.false_alarm_cost,
    };
    const capacity = given.capacity ?? Infinity;
    const cutAt = (threshold) => Arithmetic.countBelow(curve.scores, threshold);
    const typed = given.threshold === null ? null : model.sign * given.threshold;
    const cut = typed === null ? Arithmetic.cheapestCut(curve, prices, capacity) : cutAt(typed);
    const view = Arithmetic.results(curve, cut, { prices, capacity, before: model.areas }, inputs);
    view.point.threshold = typed ?? view.point.threshold;
    for (const option of [view.cheapest, view.cheapest_that_fits]) {
      option.threshold = option.point.alerts
        ? thresholdAt(model, cutAt(option.point.threshold))
        : null;
    }

    const curves = (of) =>
      Marks.curves(
        model.drawn.map((each) => Arithmetic.pointAt(of, each)),
        view.point,
      );
    const scores = scoreMarks(model, cut, view.point.threshold);
    const costs = costMarks(model.axis, curve, prices, view);
    const pr_before = view.ap_trend.same ? [] : curves(model.curve).pr;
    return {
      ...{ ...view, ...scores, ...costs, given, prices },
      threshold: given.threshold ?? view.cheapest_that_fits.threshold,
      cases: view.point.alerts + view.point.fn + view.point.tn,
      before: model.areas,
      is_log: model.axis.isLog,
      marks: { ...curves(curve), pr_before, ...scores.marks, ...costs.marks },
    };
  }

  return { modelOf, at };
})();
