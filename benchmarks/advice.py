"""How often the report's advice is wrong. intervals.py runs these trials and saves their tables."""

import numpy as np
from worlds import COSTS, DAILY_CAPACITY, World

import baserate

CAPACITY, QUEUE = {"capacity": 300}, {"capacity": DAILY_CAPACITY}
RECALL, PRECISION = {"min_recall": 0.8}, {"min_precision": 0.1}
SAMPLED, CLUSTERED, DAYS = World(kept=0.1), World(clusters=50), World(days=True)

# Each is a world, a goal and a number of models.
NOISE = {
    "No goal": (World(), {}, 1),
    "Costs": (World(), COSTS, 1),
    "Capacity": (World(), CAPACITY, 1),
    "Capacity, 15 positives": (World(positives=15), CAPACITY, 1),
    "Minimum recall, 1,000 positives": (World(positives=1000, kept=0.02), RECALL, 1),
    "Capacity, three models": (SAMPLED, CAPACITY, 3),
    "No goal, six models": (SAMPLED, {}, 6),
    "Capacity, 8 clusters": (World(clusters=8), CAPACITY, 1),
    "50 days, each with a capacity": (DAYS, QUEUE, 1),
    "Not noise: right only at the very top": (World("top only"), CAPACITY, 1),
}
EQUALS = {
    "No goal": (World(), {}, 2),
    "No goal, 1 negative in 10": (SAMPLED, {}, 2),
    "Costs": (World(), COSTS, 2),
    "Capacity": (World(), CAPACITY, 2),
    "Minimum recall": (SAMPLED, RECALL, 2),
    "Minimum precision": (World(), PRECISION, 2),
    "50 days, each with a capacity": (DAYS, QUEUE | COSTS, 2),
    "Five challengers, no goal": (World(), {}, 6),
    "Five challengers, costs": (SAMPLED, COSTS, 6),
}
MINIMUMS = {
    "Recall 80%": (World(), RECALL),
    "…uneven weights": (World(weight_spread=1), RECALL),
    "…50 clusters": (CLUSTERED, RECALL),
    "…15 tight clusters": (World(clusters=15, shared=0.8), RECALL),
    "…50 days": (DAYS, RECALL),
    "Precision 10%": (World(), PRECISION),
    "…uneven weights ": (World(weight_spread=1), PRECISION),
    "…1 negative in 10": (SAMPLED, PRECISION),
    "…50 clusters ": (CLUSTERED, PRECISION),
    "…50 days, each with a capacity": (DAYS, PRECISION | QUEUE),
    "Precision 24%, where 23% is the best": (World("flat top"), {"min_precision": 0.24}),
}
SAVINGS = {"30 positives": World(positives=30), "100 positives": World(), "50 days": DAYS}


def _evaluated(world: World, goal: dict, models: int, shape: str, seed: int) -> baserate.Evaluation:
    given = world.draw(np.random.default_rng(seed), [shape] * models)
    return baserate.evaluate(**given, **goal)


def noise(design: tuple, seed: int) -> list[float]:
    """Whether it passes for better than chance, and whether a rule is then advised."""
    shape = "noise" if design[0].shape == "normal" else design[0].shape
    verdict = _evaluated(*design, shape, seed).verdict
    passes = verdict.code not in ("too-little-data", "no-better-than-chance")
    return [100 * passes, 100 * (verdict.rule is not None)]


def equals(design: tuple, seed: int) -> list[float]:
    """Whether any two of equally good models are told apart, and whether a switch is advised."""
    result = _evaluated(*design, "normal", seed)
    differs = any(each.outcome != "unclear" for each in result.comparisons)
    return [100 * differs, 100 * (result.verdict.code == "switch")]


def minimums(design: tuple, seed: int) -> list[float]:
    """Whether a rule is advised, and whether one is advised that misses its minimum."""
    world, goal = design
    result = _evaluated(world, goal | {"assurance": 0.95}, 1, world.shape, seed)
    if result.verdict.rule is None:
        return [0, 0]
    threshold = result.models[0].operating_point.shortest_threshold
    truth = world.truth(world.shape, threshold, queued="capacity" in goal)
    fails = any(truth[name] < goal.get(f"min_{name}", 0) for name in ("recall", "precision"))
    return [100, 100 * fails]


def savings(world: World, seed: int) -> list[float]:
    """Of the chosen threshold: true, in the sample, held out, and whether the range holds."""
    (model,) = _evaluated(world, COSTS | (QUEUE if world.days else {}), 1, "normal", seed).models
    point, held_out = model.operating_point, model.cross_validated.saving
    true = world.truth("normal", point.shortest_threshold, queued=world.days)["saving"]
    return [true, point.saving.value, held_out.value, 100 * (held_out.low <= true <= held_out.high)]


TABLES = {
    "noise": (("Goal", "Passes", "Advised"), noise, NOISE),
    "false-verdicts": (("Goal", "Told apart", "Switch"), equals, EQUALS),
    "assurance": (("Minimum", "Advised", "Fails"), minimums, MINIMUMS),
    "savings": (("Test set", "True", "In sample", "Held out", "Covered"), savings, SAVINGS),
}
