"""Where the lesson's own files lie, and which commit they come from."""

import shutil
import subprocess
from pathlib import Path

_HERE = Path(__file__).resolve().parent
# A wheel carries them in `project`, beside this package. A checkout has them further up.
PROJECT = next(x for x in (_HERE.parent / "project", *_HERE.parents) if (x / "mkdocs.yml").exists())

EDITED = " (edited)"
_SOURCES = ("benchmarks/results", "docs", "generator", "mkdocs.yml", "published", "templates")


def _git(*arguments: str) -> str:
    done = subprocess.run(["git", "-C", PROJECT, *arguments], capture_output=True)
    return done.stdout.decode(errors="replace") if done.returncode == 0 else ""


def commit() -> str:
    """The commit that this copy was made from, or "unknown" for a bare copy of the files."""
    stamp = _HERE / "COMMIT"
    if stamp.exists():
        return stamp.read_text(encoding="utf-8")
    if not (PROJECT / ".git").exists() or not shutil.which("git"):
        return "unknown"
    edits = _git("--no-optional-locks", "status", "--porcelain", "--", *_SOURCES)
    return (_git("rev-parse", "HEAD")[:10] or "unknown") + (EDITED if edits else "")
