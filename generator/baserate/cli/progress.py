"""A line on the terminal that keeps moving during long work."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 1.0  # short work shows no progress
TICK_SECONDS = 0.25


@contextmanager
def progress(step: str) -> Iterator[Callable[[str], None]]:
    """Shows the step and a clock, if standard error is a terminal. Yields a way to name the next.

    A thread draws the line, so it moves even while one long call is running.
    """
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda step: None
        return
    from tqdm import tqdm

    # The size is fixed, since tqdm draws nothing on a terminal that reports none.
    line = tqdm(
        desc=step,
        bar_format="{desc} ({elapsed})",
        leave=False,
        delay=QUIET_SECONDS,
        mininterval=0,
        miniters=0,
        ncols=80,
        nrows=24,
    )
    done = threading.Event()

    def tick() -> None:
        while not done.wait(TICK_SECONDS):
            line.update()

    def show(step: str) -> None:
        line.set_description_str(step, refresh=False)
        line.update()

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield show
    finally:
        done.set()
        clock.join()
        line.close()
