"""From a file's path and the report's options to its analysis."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from baserate.analysis.analyse import analyse
from baserate.analysis.options import PER_CASE, Options
from baserate.analysis.streaming.prepare import require_models
from baserate.errors import InputError, called_from_python
from baserate.reading.cases import COSTS, Cases, InputMetadata
from baserate.reading.columns import fold, score_roles
from baserate.reading.validator import Validator
from baserate.report.arguments import parse_options, parse_rules
from baserate.report.evaluate import evaluate
from baserate.report.evaluation import Evaluation

OPTIONS = {*inspect.signature(evaluate).parameters, "label", "score", "sheet", "encoding"}
OPTIONS -= {"labels", "scores"}


def evaluate_file(file: str | PathLike[str], **options: Any) -> Evaluation:
    """Analyse a file, read by the same rules as `baserate report`, however long it is.

    Args:
        file: [A file or a folder of parts](input.md).
        options: Those of `evaluate`, with a column's name in place of its values. Besides them,
            `label` and `score` (one name or a list), `sheet` and `encoding`, as the flags.

    Returns:
        An `Evaluation`.

    Raises:
        InputError: If the file or an option cannot be used.

    Examples:
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     file = pathlib.Path(folder, "scores.csv")
        ...     _ = file.write_text("fraud;risk\\nyes;0,9\\nno;0,8\\nyes;0,4\\nno;0,1\\n")
        ...     baserate.evaluate_file(file, label="fraud", score="risk").models[0].roc_auc.value
        0.75
    """
    if unknown := sorted(options.keys() - OPTIONS):
        raise InputError(
            f"there is no option `{unknown[0]}`. Each is named as its flag, with _ for -"
        )
    with called_from_python(), TemporaryDirectory(prefix="baserate-") as scratch:
        return Job(Path(file), options, Path(scratch)).run()


class Job:
    """A file and the options for its report. They are checked at once, and read by `run`."""

    def __init__(self, file: Path, given: Mapping[str, Any], scratch: Path) -> None:
        from baserate.reading.source import Source  # DuckDB is slow to import

        self.names, roles, self.options = parse_request(given)
        scores = dict(zip(score_roles(len(self.names)), self.names, strict=True))
        self.columns = {"label": given.get("label", "label"), **scores, **roles}
        for role, name in self.columns.items():
            if not isinstance(name, str):
                raise InputError(f"`{role.partition('_0')[0]}` must be the name of a column")
        self.metadata = InputMetadata()
        self.validator = Validator(parse_rules(given, self.options), self.metadata, from_file=True)
        self.source = Source(file, scratch, given.get("encoding", "utf-8"), given.get("sheet"))
        self.metadata.parts = len(self.source.parts)

    def run(self, progress: Callable[[str], None] = lambda step: None) -> Evaluation:
        def counted(chunks: Iterator[Cases]) -> Iterator[Cases]:
            rows = 0
            for chunk in chunks:
                rows += len(chunk)
                progress(f"Reading: {rows:,} rows")
                yield chunk

        with closing(self.source.batches(self.columns)) as batches:
            chunks = counted(self.validator.chunks(batches))
            return Evaluation._of(
                analyse(chunks, self.metadata, self.names, self.options, progress)
            )


def parse_request(given: Mapping[str, Any]) -> tuple[tuple[str, ...], dict[str, str], Options]:
    """The score columns, the other columns by their role (the label aside), and the options."""
    score = given.get("score") or "score"
    names = (score,) if isinstance(score, str) else tuple(score)
    require_models(fold(str(name)) for name in names)
    per_case = [name for name in COSTS if _names_a_column(given.get(name))]
    options = parse_options({**given, **dict.fromkeys(per_case, PER_CASE)}, names)
    roles = ("count", "weight", "cluster", "by", "time", *per_case)
    return names, {role: given[role] for role in roles if given.get(role) is not None}, options


def _names_a_column(cost: Any) -> bool:
    try:
        float(0 if cost is None else cost)
    except (TypeError, ValueError):
        return True
    return False
