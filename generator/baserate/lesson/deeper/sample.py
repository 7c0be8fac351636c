"""The sample report: the case study's evaluation, as `baserate report` would write it."""

from pathlib import Path

from baserate.lesson.deeper.flights import Flights

BANNER = Path(__file__).with_name("sample_banner.html")


def files(flights: Flights) -> dict[str, str]:
    """The page gains only a way back, and the theme that the reader chose on the site."""
    banner = BANNER.read_text(encoding="utf-8")
    return {"sample-report.html": flights.by_day.to_html().replace("<main>", f"{banner}<main>", 1)}
