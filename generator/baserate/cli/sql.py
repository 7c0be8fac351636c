"""`baserate sql`."""

import shlex
from typing import TYPE_CHECKING, Any

import click

from baserate.cli.common import Refusal, print_result
from baserate.cli.flags import FLAGS, settle

if TYPE_CHECKING:
    from baserate.report.sql import Reduction

RESULT = "reduced"
# These say how a file is read or what the report writes.
LEFT_OUT = ("sheet", "encoding", "time_format", "output", "json", "figures", "fail_on")
# These need each case's own row, so they are refused, each with what to do in a view instead.
IN_A_VIEW = {
    "label_file": "Join the labels to the scores in a view",
    "id": "Join the labels to the scores in a view",
    "unlabelled": "Fill in the negatives' label in a view, as with COALESCE",
    "sampled_within": "Make a view of the labelled cases, with all cases over labelled cases "
    "within each value as a column for --weight",
}
SHARED = [flag for flag in FLAGS if flag.name not in (*LEFT_OUT, *IN_A_VIEW)]
HIDDEN = [click.Option(flag.opts, hidden=True) for flag in FLAGS if flag.name in IN_A_VIEW]
EXAMPLE = """\b
Example:
  baserate sql shop.payments --dialect spark --label is_fraud \\
    --score champion --score challenger --time paid_at --miss-cost amount
"""


@click.command(params=[*SHARED, *HIDDEN], epilog=EXAMPLE)
@click.argument("table")
@click.option(
    "--dialect",
    type=click.Choice(["duckdb", "spark"]),
    default="duckdb",
    help="The engine that will run it.  [default: duckdb]",
)
@click.option(
    "--digits",
    type=click.IntRange(1, 8),
    metavar="N",
    default=3,
    help="Significant digits of each score to keep.  [default: 3]",
)
@click.option("--numbered", is_flag=True, help="--time holds period numbers, not dates.")
def sql(table: str, dialect: str, digits: int, numbered: bool, **typed: Any) -> None:
    """Print a query that shrinks TABLE to a file for the report.

    Give the flags that you would give the report. The query begins with the command that reads
    its result.
    """
    from baserate.errors import InputError, flag
    from baserate.formats import printable

    for name, remedy in IN_A_VIEW.items():
        if typed[name] is not None:
            raise Refusal(f"the query cannot do {flag(name)}. {remedy}, and give the view's name")
    given = settle(dict.fromkeys(LEFT_OUT) | typed)
    try:
        reduction = _reduction(table, given, dialect, digits, numbered)
        comments = [reduction.dialect.checked(line) for line in _comments(reduction, typed)]
        text = "".join(f"-- {line}\n" for line in comments) + reduction.query()
    except InputError as error:
        raise Refusal(printable(str(error))) from None
    print_result(f"{text}\n")


def _reduction(
    table: str, given: dict[str, Any], dialect: str, digits: int, numbered: bool
) -> "Reduction":
    from baserate.report.evaluate_file import parse_request
    from baserate.report.sql import DIALECTS, Reduction

    scores, roles, options = parse_request(given)
    label, positive = given.get("label", "label"), given.get("positive")
    return Reduction(
        table, label, scores, roles, options, DIALECTS[dialect], digits, positive, numbered
    )


def _comments(reduction: "Reduction", typed: dict[str, Any]) -> list[str]:
    from baserate.report.arguments import as_words

    added = {"count": [reduction.count]} | (
        {"cluster": [reduction.bucket]} if reduction.bucket else {}
    )
    given = {each.name or "": (typed | added)[each.name or ""] for each in SHARED}
    words = ["baserate", "report", RESULT, *as_words(given)]
    lines = [f"Save the result as Parquet or CSV, in a file or folder named {RESULT}. Then run:"]
    lines.append(f"  {shlex.join(words)}")
    if len(reduction.scores) > 1:
        unit = "--cluster" if reduction.bucket or "cluster" in reduction.roles else "--time"
        lines.append(f"Keep {unit}: the models are paired through it, and not row by row.")
    if reduction.unrounded:
        names = ", ".join(reduction.unrounded)
        lines.append(f"The result shrinks only as far as these columns have few values: {names}.")
    return lines


COMMANDS = [sql]
