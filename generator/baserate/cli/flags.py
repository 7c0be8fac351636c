"""The flags of `baserate report`, grouped by the question that they answer."""

from collections.abc import Sequence
from typing import Any

import click

from baserate.cli.common import PATH, Refusal


class Flag(click.Option):
    """Takes every value given, so that a repeat can be noticed. `many` keeps them all."""

    def __init__(
        self, names: str, metavar: str, help: str, many: bool = False, **more: Any
    ) -> None:
        self.many = many
        if metavar:
            super().__init__(names.split(), metavar=metavar, help=help, multiple=True, **more)
        else:
            super().__init__(names.split(), help=help, is_flag=True)


QUESTIONS = {
    "What is in the file?": [
        Flag("--label", "COLUMN", "True classes.  [default: label]"),
        Flag(
            "--score", "COLUMN", "Repeat to compare; the one in use first.  [default: score]", True
        ),
        Flag("--positive", "LABEL", "The positive label, unless 1, true or yes."),
        Flag("--lower-is-positive", "", "Low scores mean positive."),
        Flag("--count", "COLUMN", "How many cases each row stands for."),
        Flag("--drop-missing", "", "Leave out rows with a missing value."),
        Flag("--sheet", "NAME", "Of a workbook, if several have the columns."),
        Flag("--encoding", "NAME", "Of a text file.  [default: utf-8]"),
    ],
    "Where are the labels, and what does a missing one mean?": [
        Flag("--label-file", "FILE", "A second file, with the labels.", type=PATH),
        Flag("--id", "COLUMN", "What names each case in both files."),
        Flag("--unlabelled", "negative", "A case with no label is a negative."),
        Flag("--sampled-within", "COLUMN", "In each value, a random sample has labels."),
    ],
    "What will the model meet in use?": [
        Flag("--prevalence", "RATE", "The real prevalence, to reweight to."),
        Flag("--volume", "N", "Cases in one period, such as a day."),
        Flag("--weight", "COLUMN", "Sampling weights."),
    ],
    "What do errors cost?": [
        Flag("--miss-cost", "COST", "Of a positive that is not flagged."),
        Flag("--false-alarm-cost", "COST", "Of a negative that is flagged."),
        Flag("--review-cost", "COST", "Of every alert, true ones too."),
        Flag("--currency", "CODE", "Of the costs, such as USD."),
        Flag("--rank-by", "score|loss", "Loss is the score times the cost of a miss."),
    ],
    "What must the threshold achieve?": [
        Flag("--capacity", "N", "The most alerts in one period."),
        Flag("--min-recall", "RATE", "The least recall to accept."),
        Flag("--min-precision", "RATE", "The least precision to accept."),
        Flag("--max-fpr", "RATE", "The highest false positive rate to accept."),
        Flag("--assurance", "RATE|off", "That those rates hold on new data.  [default: 95%]"),
        Flag("--threshold", "[NAME=]SCORE", "Evaluate this; repeat to name each model's.", True),
    ],
    "Does it hold over time, and for everyone?": [
        Flag("--time", "COLUMN", "Puts each case in a period."),
        Flag("--every", "PERIOD", "hour, day, week or month.  [default: as the times say]"),
        Flag("--time-format", "FORMAT", "Such as %d/%m/%Y, if the column leaves doubt."),
        Flag("--choose-until", "DATE", "Choose thresholds up to here; judge them after."),
        Flag("--until", "DATE", "Leave out later cases, whose labels are not in."),
        Flag("--by", "COLUMN", "Slices to report on."),
        Flag("--cluster", "COLUMN", "Groups whose rows are not independent."),
    ],
    "Are the scores calibrated probabilities?": [
        Flag("--probabilities", "", "Check calibration and net benefit."),
        Flag("--risk", "RATE", "A probability at which you would act; repeatable.", True),
    ],
    "What should come out?": [
        Flag(
            "-o --output",
            "FILE",
            "The page, .pdf, or .md for its top.  [default: report.html]",
            type=PATH,
        ),
        Flag("--title", "TEXT", "What the report is about."),
        Flag("--json", "FILE", "Also write JSON; - for standard output.", type=PATH),
        Flag("--figures", "DIR", "Also write each chart as SVG, with its data.", type=PATH),
        Flag("--fail-on", "NAME,NAME", "Exit with 1 if any of these findings holds.", True),
        Flag("--seed", "N", "For resampling and folds.  [default: 0]", type=int),
    ],
}
FLAGS = [flag for flags in QUESTIONS.values() for flag in flags]


class GroupedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        others = [option for option in self.get_params(ctx) if type(option) is click.Option]
        sections: dict[str, Sequence[click.Parameter]] = {**QUESTIONS, "Other options:": others}
        for heading, options in sections.items():
            formatter.write_paragraph()
            formatter.write(f"{heading}\n")
            with formatter.indentation():
                formatter.write_dl([row for each in options if (row := each.get_help_record(ctx))])


def settle(typed: dict[str, Any]) -> dict[str, Any]:
    """The value of each flag that was given."""
    from baserate.formats import printable

    given = {}

    def only(spelling: str, values: Sequence[Any]) -> Any:
        first, *others = dict.fromkeys(values)
        if others:
            twice = f"{spelling} was given twice, as “{first}” and “{others[0]}”. Give it once"
            raise Refusal(printable(twice))
        return first

    for flag in FLAGS:
        if values := typed[flag.name]:
            given[flag.name] = values if flag.many or flag.is_flag else only(flag.opts[-1], values)
    if "threshold" in given:
        by_model: dict[str, list[str]] = {}
        for text in given["threshold"]:
            model, _, value = text.rpartition("=")
            by_model.setdefault(model, []).append(value)
        fixed = {
            model: only(f"--threshold for “{model}”" if model else "--threshold", values)
            for model, values in by_model.items()
        }
        if "" in fixed and len(fixed) > 1:
            raise Refusal("give --threshold as one number, or as NAME=VALUE for each model")
        given["threshold"] = fixed.get("", fixed)
    return given
