"""Build hook: record the commit for the lesson, which has no git checkout once installed."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StampCommit(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        package = Path(self.root, "generator", "baserate", "lesson")
        if version == "editable" or (package / "COMMIT").exists():  # an sdist has its stamp
            return
        stamp = Path(self.scratch.name, "COMMIT")
        stamp.write_text(runpy.run_path(str(package / "source.py"))["commit"](), encoding="utf-8")
        build_data["force_include"][str(stamp)] = "generator/baserate/lesson/COMMIT"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
