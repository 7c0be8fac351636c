"""The Python side, against the lesson's published values and sums done by hand."""

from dataclasses import replace

import pytest
from pytest import approx

from baserate.lesson.inputs import load
from baserate.lesson.try_it import explorer

INPUTS = load()
STOPS = explorer.stops(INPUTS)
RESULT = explorer.run(INPUTS)
START = RESULT.start.settings


def outcome(start=START, **changes):
    return explorer.outcome(replace(start, **changes), start, INPUTS)


@pytest.mark.parametrize(
    ("preset", "ap", "false_alarms"),
    [("balanced", 0.881899, 130), ("rare", 0.0946935, 12_870), ("very_rare", 0.001057, 1_299_870)],
)
def test_presets_give_the_three_prevalences(preset, ap, false_alarms):
    view = RESULT.presets[preset]
    assert (view.roc_auc, view.ap) == approx((0.9092, ap), rel=1e-5)
    assert (view.point.tp, view.point.fp) == (810, false_alarms)


def test_every_preset_lies_on_the_stops():
    for view in RESULT.presets.values():
        for name, stops in STOPS.items():
            assert getattr(view.settings, name) in stops


@pytest.mark.parametrize(
    ("miss_cost", "threshold", "cost"),
    [(1, explorer.FLAG_NOTHING, 1_000), (10, 7, 8_660), (100, 4, 31_790), (1_000, 2, 77_520)],
)
def test_cheapest_threshold(miss_cost, threshold, cost):
    cheapest = outcome(miss_cost=miss_cost).cheapest
    assert (cheapest.point.threshold, cheapest.cost) == (threshold, cost)


def test_a_small_team_draws_from_the_tied_top_score():
    review = RESULT.presets["small_team"].review
    assert review == explorer.Review(True, approx(500 * 150 / 1_140), explorer.FLAG_NOTHING)


@pytest.mark.parametrize(("easy", "roc_auc"), [(0, 0.5), (0.94, 0.97), (0.994, 0.997)])
def test_the_eight_cases_give_their_chapter_table(easy, roc_auc):
    assert easy in STOPS["easy"]
    view = outcome(RESULT.eight_cases.settings, easy=easy)
    assert (view.roc_auc, view.ap) == approx((roc_auc, 0.325))


@pytest.mark.parametrize("model", STOPS["model"])
def test_each_way_of_adding_negatives_moves_one_area(model):
    start = replace(START, model=model, one_in=2)
    for one_in in STOPS["one_in"][1:]:
        view = outcome(start, one_in=one_in)
        assert view.roc_auc_trend.same and view.ap_trend.fell
    for easy in STOPS["easy"][1:]:
        view = outcome(start, easy=easy)
        assert view.roc_auc_trend.rose and view.ap_trend.same


def test_the_models_deserve_their_names():
    weaker, stronger = outcome(model="weaker"), outcome(model="stronger")
    assert weaker.roc_auc_trend.fell and weaker.ap_trend.fell
    assert stronger.roc_auc_trend.rose and stronger.ap_trend.rose


def test_the_cheapest_that_fits_is_the_cheapest_of_those_that_fit():
    assert RESULT.start.capacity_binds and RESULT.start.cheapest_that_fits.cost == 31_870
    for capacity in STOPS["capacity"]:
        view = outcome(capacity=capacity, miss_cost=1_000)
        fitting = [option.cost for option in view.options if option.point.alerts <= capacity]
        assert view.cheapest_that_fits.cost == min(fitting)
