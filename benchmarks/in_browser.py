"""your-scores.html in Chromium, against the reader and `Curve` of Python on the same file."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from measure import Row, Usage, call, in_turns
from playwright.sync_api import sync_playwright

from baserate import Curve
from baserate.report.evaluate_file import Job

# From choosing the file to the frame that shows its results, and the longest gap between frames.
WATCH = """() => {
  window.watched = new Promise((done) => addEventListener("change", () => {
    const start = performance.now();
    let [last, longest] = [start, 0];
    const frame = () => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
      if (document.querySelector(".results").hidden) requestAnimationFrame(frame);
      else done([(last - start) / 1000, longest / 1000]);
    };
    requestAnimationFrame(frame);
  }, true));
}"""


def write(file: Path, rows: int = 1_000_000) -> Path:
    """Unrounded scores, all distinct: the most to read and to sort."""
    rng = np.random.default_rng(0)
    labels = (rng.random(rows) < 0.01).astype(int)
    scores = 1 / (1 + np.exp(5 - 3.5 * labels - rng.logistic(size=rows)))
    file.write_text("label,score\n" + "".join(map("{},{!r}\n".format, labels, scores.tolist())))
    return file


def python_areas(file: Path) -> list[float]:
    job = Job(file, {}, file.parent)
    with closing(job.source.batches(job.columns)) as batches:
        chunks = list(job.validator.chunks(batches))
    labels = np.concatenate([chunk.labels for chunk in chunks])
    curve = Curve.from_scores(labels, np.concatenate([chunk.scores[:, 0] for chunk in chunks]))
    return [curve.roc_auc(), curve.average_precision()]


def rows(folder: Path) -> Iterator[Row]:
    site, file = folder / "site", write(folder / "scores.csv")
    build = [sys.executable, "-m", "baserate", "build", "--only", "your-scores", "-o", site]
    subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
    wanted, stalls = python_areas(file), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()

        def in_page() -> Usage:
            page.goto((site / "your-scores.html").as_uri())
            page.evaluate(WATCH)
            page.set_input_files("[name=file]", file)
            seconds, stall = page.evaluate("watched")
            stalls.append(stall)
            return Usage(seconds)

        contenders = {"page": in_page, "python": call(lambda: python_areas(file))}
        ours, theirs = in_turns(contenders, rounds=5).values()
        shown = [page.get_attribute(f".{kind}-view .title data", "value") for kind in ("roc", "pr")]
    title = "A million CSV rows in the browser: time, as a multiple of Python's reader and Curve"
    yield Row(title, f"{ours}; against {theirs}", ours.seconds / theirs.seconds, "at most", 5)
    yield Row("…longest pause of the page, in seconds", "", np.median(stalls), "at most", 0.2)
    gap = np.abs(np.array(shown, dtype=float) - wanted).max()
    yield Row("…gap to Python's areas", "", gap, "at most", 1e-12)
