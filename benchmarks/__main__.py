"""Time grpcls beside its peers. ``make bench`` runs this, and then the survey."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from benchmarks.measure import Comparison, compare

NAMES = (
    "rank_trial",
    "chain_step",
    "normal_trial",
    "concordance",
    "classify_file",
    "real_data",
    "ragged_auto",
    "runner",
)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Data sets for real_data: folders that hold train.csv, test.csv and truth.csv.",
)
def main(names: tuple[str, ...], data: Path | None) -> None:
    """Print a Markdown table of the benchmarks NAMES; by default, all."""
    click.echo(
        "| Work | Peer | Ours | Peer's | Ratio | Reach | Aim |\n|---|---|--:|--:|--:|--:|--:|"
    )
    # A fresh process for each, since a child's peak memory starts at its parent's.
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for name in names or NAMES:
            for comparison in pool.submit(compare, name, data).result():
                click.echo(_line(comparison))


def _line(row: Comparison) -> str:
    ratio = row.theirs / row.ours
    cells = [
        row.work,
        row.peer,
        *(f"{float(f'{cost:.3g}'):g} {row.unit}" for cost in (row.ours, row.theirs)),
        f"**{ratio:.3g}**" + " (short)" * (ratio < (row.reach or 0)),
        *(f"{target:g}" if target else "" for target in (row.reach, row.aim)),
    ]
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    main()
