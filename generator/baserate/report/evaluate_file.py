"""From a file's path and the report's options to its analysis."""

import inspect
import shlex
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from os import PathLike, stat_result
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from baserate.analysis.analyse import analyse
from baserate.analysis.options import PER_CASE, Options
from baserate.analysis.streaming.prepare import require_models
from baserate.errors import InputError, called_from_python, flag
from baserate.reading.batches import Batch
from baserate.reading.cases import COSTS, Cases, InputMetadata
from baserate.reading.columns import GROUPS, fold, score_roles
from baserate.reading.labels import MissingLabelError
from baserate.reading.validator import Validator
from baserate.report.arguments import as_words, parse_options, parse_rules
from baserate.report.evaluate import evaluate
from baserate.report.evaluation import Evaluation
from baserate.report.results import Origin

if TYPE_CHECKING:
    from baserate.reading.source import Source

OPTIONS = {*inspect.signature(evaluate).parameters, "label", "score", "sheet", "encoding"}
OPTIONS |= {"label_file", "id"}
OPTIONS -= {"labels", "scores"}


def evaluate_file(file: str | PathLike[str], **options: Any) -> Evaluation:
    """Analyse a [`file` or a folder of parts](input.md), without holding its rows in memory.

    The `options` are those of `evaluate`, with each column given by name, and also `label`, `score`
    (a name or a list), `label_file`, `id`, `sheet` and `encoding`.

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
        job = Job(Path(file), options, Path(scratch))
        return job.with_origin(job.run())


class Job:
    """A file and the options for its report. They are checked at once, and read by `run`."""

    def __init__(self, file: Path, given: Mapping[str, Any], scratch: Path) -> None:
        self.file, self.given = file, given
        self.names, roles, self.options = parse_request(given)
        scores = dict(zip(score_roles(len(self.names)), self.names, strict=True))
        self.columns = {"label": given.get("label", "label"), **scores, **roles}
        if given.get("id") is not None:
            self.columns = {"id": given["id"], **self.columns}
        for role, name in self.columns.items():
            if not isinstance(name, str):
                raise InputError(f"`{role.partition('_0')[0]}` must be the name of a column")
        self.metadata = InputMetadata(label_name=self.columns["label"])
        self.validator = Validator(parse_rules(given, self.options), self.metadata, from_file=True)
        self.source, self.label_source = _sources(file, given, scratch)
        self.metadata.parts = len(self.source.parts)
        names_labels = "label" in given or given.get("positive") is not None
        self.may_be_bare = given.get("unlabelled") == "negative" and not names_labels

    def files(self) -> list[stat_result]:
        """Those that no output may replace."""
        return self.source.files() + (self.label_source.files() if self.label_source else [])

    def run(self, progress: Callable[[str], None] = lambda step: None) -> Evaluation:
        def counted(chunks: Iterator[Cases]) -> Iterator[Cases]:
            rows = 0
            for chunk in chunks:
                rows += len(chunk)
                progress(f"Reading: {rows:,} rows")
                yield chunk

        with closing(self.chunks()) as chunks:
            return Evaluation._of(
                analyse(counted(chunks), self.metadata, self.names, self.options, progress)
            )

    def with_origin(self, result: Evaluation) -> Evaluation:
        """For its page. It names no folder or output, so that they change no byte."""
        name, other = self.file.name, self.label_source
        given = {**self.given, "label_file": other and other.path.name}
        command = shlex.join(["baserate", "report", name, *as_words(given)])
        labels = (other.path.name, other.sha256()) if other else ()
        origin = Origin(name, self.source.sha256(), self.metadata.positive_label, command, *labels)
        return replace(result, _origin=origin)

    def chunks(self) -> Generator[Cases, None, None]:
        with closing(self._batches()) as batches:
            try:
                yield from self.validator.chunks(batches)
            except MissingLabelError:
                for _ in batches:  # to the end, where the ids are checked
                    pass
                raise

    def _batches(self) -> Generator[Batch, None, None]:
        from baserate.reading.label_file import LabelJoin

        if not self.label_source:
            return self.source.batches(self.columns)
        drop_missing = self.validator.rules.drop_missing
        join = LabelJoin(
            self.source, self.label_source, self.metadata, self.may_be_bare, drop_missing
        )
        return join.batches(self.columns)


def _sources(
    file: Path, given: Mapping[str, Any], scratch: Path
) -> tuple["Source", "Source | None"]:
    """Of the scores, and of any label file. `sheet` is for the first that is a workbook."""
    from baserate.reading.source import STANDARD_INPUT, Source  # DuckDB is slow to import

    other, encoding = given.get("label_file"), given.get("encoding", "utf-8")
    if (other is None) != (given.get("id") is None):
        raise InputError(
            f"{flag('label_file')} and {flag('id')} go together: the labels' file, and the column "
            "that names each case in both files. Give both or neither"
        )
    if other is not None and not isinstance(other, str | PathLike):
        raise InputError(f"{flag('label_file')} must be the path of a file")
    if other is not None and file == Path(other) == STANDARD_INPUT:
        raise InputError("only one of the two files can come from standard input. Save the other")
    sources = [Source(file, scratch, encoding)]
    if other is not None:
        (scratch / "labels").mkdir()
        sources.append(Source(Path(other), scratch / "labels", encoding))
    if given.get("sheet") is not None:
        next((x for x in sources if x.is_workbook), sources[0]).choose_sheet(given["sheet"])
    return sources[0], None if other is None else sources[1]


def parse_request(given: Mapping[str, Any]) -> tuple[tuple[str, ...], dict[str, str], Options]:
    """The score columns, the other columns by their role (the label aside), and the options."""
    score = given.get("score") or "score"
    names = (score,) if isinstance(score, str) else tuple(score)
    require_models(fold(str(name)) for name in names)
    per_case = [name for name in COSTS if _names_a_column(given.get(name))]
    options = parse_options({**given, **dict.fromkeys(per_case, PER_CASE)}, names)
    roles = ("count", "weight", *GROUPS, *per_case)
    return names, {role: given[role] for role in roles if given.get(role) is not None}, options


def _names_a_column(cost: Any) -> bool:
    try:
        float(0 if cost is None else cost)
    except (TypeError, ValueError):
        return True
    return False
