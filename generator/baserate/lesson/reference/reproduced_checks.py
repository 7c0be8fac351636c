"""A published figure beside our value for the same inputs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

Match = Literal["yes", "near", "partly"]


@dataclass(frozen=True)
class Check:
    published: float
    places: int
    recomputed: float
    tolerance: float  # for a near match; zero demands every published digit
    is_known_to_differ: bool

    @property
    def more_places(self) -> int:
        return 0 if isinstance(self.recomputed, int) else self.places + 1

    @property
    def is_exact(self) -> bool:
        return abs(self.recomputed - self.published) <= 0.5 * 10.0**-self.places

    @property
    def agrees(self) -> bool:
        return self.is_exact or abs(self.recomputed - self.published) <= self.tolerance

    @property
    def is_as_stated(self) -> bool:
        return self.agrees != self.is_known_to_differ


# Of one work: its inputs, its checks, and values for which we saw no published figure.
Figures = Mapping[str, "Check | float | Figures"]


def check(published: str, recomputed: float, within: float = 0, differs: bool = False) -> Check:
    """`published` is text, so that its digits say how closely it must be met."""
    return Check(float(published), len(published.partition(".")[2]), recomputed, within, differs)


def checks(figures: Figures) -> Iterator[Check]:
    for figure in figures.values():
        if isinstance(figure, Check):
            yield figure
        elif isinstance(figure, Mapping):
            yield from checks(figure)


def match(figures: Figures) -> Match:
    """Of a whole work, which is only as good as its worst figure."""
    if all(each.is_exact for each in checks(figures)):
        return "yes"
    return "near" if all(each.agrees for each in checks(figures)) else "partly"
