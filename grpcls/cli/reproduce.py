"""``grpcls reproduce``."""

from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import TARGET
from grpcls.cli.output import emit, note, output_options
from grpcls.cli.specs import workers_option


@click.command()
@click.argument("paper", required=False)
@click.option("--quick", is_flag=True, help="Run a twentieth of the trials.")
@click.option(
    "--out",
    type=TARGET,
    metavar="DIR",
    help="The folder for the report.  [default: results/papers, with -PAPER and -quick added]",
)
@click.option(
    "--against",
    type=TARGET,
    metavar="DIR",
    help="Also check every number against the run stored here, within sampling error.",
)
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="Replace every spec's seed.")
@workers_option
@output_options
def command(
    paper: str | None,
    quick: bool,
    out: Path | None,
    format: str,
    output: Path | None,
    **options: Any,
) -> None:
    """Rerun the papers' tables and figures, and compare.

    PAPER is ranks, markov, bayes or homogeneity; by default, all four. The known errata are
    expected to differ. The exit status is 1 if any verdict or check is not as expected.

    \b
    Examples:
      grpcls reproduce
      grpcls reproduce ranks --quick
      grpcls reproduce --quick --against results/papers
    """
    from grpcls.api.reproduce import reproduce
    from grpcls.reproduction.report import summary_text

    out = out or Path("results", "-".join(filter(None, ["papers", paper, "quick" * quick])))
    reproduction = reproduce(paper, quick=quick, out=out, progress=True, **options)
    emit(reproduction.table(), format, output, text=summary_text(reproduction))
    for problem in reproduction.problems:
        note(f"Unexpected: {problem}")
    note(f"The report is {out / 'report.html'}.")
    if reproduction.problems:
        raise click.exceptions.Exit(1)
