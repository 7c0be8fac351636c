// The calculator's results, as in lesson/try_it/calculator.py. No DOM here.
/* global Arithmetic */
/* exported Workload */
"use strict";

const Workload = (() => {
  const ratio = (top, bottom) => (bottom ? top / bottom : null);
  const nearest = (count) => Math.floor(count + 0.5 + 1e-9);
  const roundedUp = (count) => Math.ceil(count * (1 - 1e-12));

  function pointAmong(cases, { prevalence, recall, false_positive_rate }) {
    const [positives, negatives] = [cases * prevalence, cases * (1 - prevalence)];
    const [tp, fp] = [positives * recall, negatives * false_positive_rate];
    return Arithmetic.operatingPoint(tp, fp, positives, negatives);
  }

  function target({ recall, false_positive_rate, prevalence, target_precision }) {
    if (!recall)
      return { false_positive_rate: null, specificity: null, always_met: false, met: false };
    const rate =
      (prevalence * recall * (1 - target_precision)) / (target_precision * (1 - prevalence));
    const allowed = rate * (1 + 1e-9);
    return {
      false_positive_rate: Math.min(rate, 1),
      specificity: 1 - Math.min(rate, 1),
      always_met: allowed >= 1,
      met: false_positive_rate <= allowed,
    };
  }

  function crowd(entries, inputs) {
    const shares = pointAmong(1, entries);
    const rarest = Math.min(...[shares.tp, shares.fp, shares.fn, shares.tn].filter(Boolean));
    let cases = inputs.smallest_crowd;
    while (cases * rarest < 1 - 1e-9 && cases < inputs.largest_volume) cases *= 10;
    const positives = nearest(cases * entries.prevalence);
    const negatives = cases - positives;
    const [tp, fp] = [positives * entries.recall, negatives * entries.false_positive_rate].map(
      nearest,
    );
    const [fn, tn] = [positives - tp, negatives - fp];
    return { cases, positives, negatives, tp, fp, fn, tn, alerts: tp + fp };
  }

  function need(rate, share, margin, z) {
    const ends = [rate - margin, rate + margin];
    const counted = roundedUp(Math.max(...ends.map((end) => end * (1 - end))) * (z / margin) ** 2);
    return { counted, cases: roundedUp(counted / share) };
  }

  function testSet(entries, point, z) {
    const { recall, false_positive_rate, prevalence, margin } = entries;
    const alertRate = point.alerts / entries.volume;
    const needs = {
      recall: need(recall, prevalence, margin, z),
      specificity: need(false_positive_rate, 1 - prevalence, margin, z),
      precision: point.precision === null ? null : need(point.precision, alertRate, margin, z),
    };
    return {
      ...needs,
      cases: Math.max(...Object.values(needs).map((each) => each?.cases ?? 0)),
      too_coarse: margin >= Math.min(false_positive_rate, point.precision ?? 1),
    };
  }

  function of(entries, inputs) {
    const point = pointAmong(entries.volume, entries);
    const specificity = point.tn / (point.fp + point.tn);
    return {
      entries,
      point,
      queue: Arithmetic.queue(point, inputs),
      target: target(entries),
      specificity,
      npv: ratio(point.tn, point.tn + point.fn),
      positive_ratio: ratio(point.recall, point.false_positive_rate),
      negative_ratio: ratio(1 - point.recall, specificity),
      worse_than_chance: entries.recall < entries.false_positive_rate,
      crowd: crowd(entries, inputs),
      test_set: testSet(entries, point, inputs.z),
    };
  }

  return { of };
})();
