"""Which baserate this is, and where its templates lie."""

from pathlib import Path

__version__ = "2.0.0"

PACKAGE = Path(__file__).resolve().parent
# A wheel carries mkdocs.yml, docs/ and templates/ inside the package; a checkout has them on top.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
