"""Run the survey, and print a CSV row for each case."""

import csv
import sys
import warnings
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from threadpoolctl import threadpool_limits

from benchmarks.survey import files, simulations
from benchmarks.survey.cases import COLUMNS
from grpcls import InputError


@click.command()
@click.argument("words", nargs=-1)
def main(words: tuple[str, ...]) -> None:
    """Survey the cases whose interface, input or item hold all the WORDS; by default, all."""
    warnings.filterwarnings("ignore", "p-value (capped|floored)")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(COLUMNS)
    with TemporaryDirectory() as folder, threadpool_limits(1):
        for case in chain(simulations.cases(), files.cases(Path(folder))):
            name = " ".join(case[:3])
            if all(word in name for word in words):
                try:
                    writer.writerow(case.row())
                except InputError as error:
                    click.echo(f"{name}: refused: {error}", err=True)
                sys.stdout.flush()


main()
