"""``grpcls homogeneity``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grpcls.cli.arguments import SOURCE, TARGET, assigned
from grpcls.cli.output import emit, output_options
from grpcls.cli.reading import object_options
from grpcls.core.errors import InputError

if TYPE_CHECKING:
    from grpcls.core.table import Table

_OF_SPLIT = ("by", "clusters", "bins", "span", "drift")


@click.command()
@click.argument("data", nargs=-1, required=True, type=SOURCE)
@click.option(
    "--test",
    default="auto",
    metavar="NAME",
    help="auto, concordance, rank-sum, pearson, kolmogorov, cramer-von-mises or likelihood-ratio. "
    "Only auto, the default, allows for correlated rounds.",
)
@click.option("--alpha", default="0.05", show_default=True, metavar="P", help="For a whole group.")
@click.option("--on", metavar="WHAT", help="What a rank test compares: level, spread or both.")
@click.option("--option", multiple=True, metavar="KEY=VALUE", help="Another option of the test.")
@click.option("--log", is_flag=True, help="Work on the logarithms of the readings.")
@click.option("--per-object", is_flag=True, help="Print a row for each object.")
@click.option("--details", is_flag=True, help="Add W, tau, Chuprov's T and the test's own figures.")
@click.option("--split", is_flag=True, help="Split each mixed group into clusters.")
@click.option("--by", metavar="HOW", help="Split by means, or by histogram: majority or deviation.")
@click.option("--clusters", metavar="N", help="The number of classes in a mixed group.")
@click.option("--bins", metavar="N", help="The histogram's bins.")
@click.option("--span", metavar="LOW,HIGH", help="The histogram's ends.")
@click.option("--drift", is_flag=True, help="Subtract each round's median before the histogram.")
@click.option("--classes", metavar="A,B,C", help="Label clusters: the classes by rising mean.")
@click.option("--shares", metavar="A=0.7,B=0.3", help="Label clusters by expected shares.")
@click.option("--counts", metavar="A=3,B=2", help="Label clusters by exact counts of objects.")
@click.option("--select", metavar="N", help="Select this many objects of one class.")
@click.option("--target", metavar="CLASS", help="The class to select, or lowest or highest.")
@click.option("--models", type=SOURCE, metavar="FILE", help="Known classes: adds P(homogeneous).")
@click.option("--prior", metavar="P", help="The prior probability of a homogeneous group.")
@click.option("--density", metavar="C", help="Bound the type II error, given this density bound.")
@click.option("--plot", type=TARGET, metavar="FILE", help="Save a figure: .png, .svg or .pdf.")
@output_options
@object_options
def command(data: tuple[str, ...], format: str, output: Path | None, **settings: Any) -> None:
    """Test whether the objects of a group belong to one class.

    DATA has a row for each reading, with the columns object, one or more of numbers, and
    optionally round and group. For a mixed group it names the odd objects.

    \b
    Examples:
      grpcls homogeneity readings.csv
      grpcls homogeneity readings.csv --split --plot readings.png
      grpcls homogeneity readings.csv --test concordance --details
      grpcls homogeneity readings.csv --select 2 --target lowest
    """
    from grpcls.api.homogeneity import check_homogeneity
    from grpcls.report.files import check_target
    from grpcls.report.text import to_text

    inputs = [*data, settings["models"]]
    targets = [Path(target) for target in (output, settings["plot"]) if target]
    for target in targets:
        check_target(target, inputs)
    if len({target.resolve() for target in targets}) < len(targets):
        raise InputError(f"{output}: --plot and --output are one file. Name another.")
    table = check_homogeneity(data, **_arguments(settings))
    text = to_text(_without_blank_columns(table)) if format == "table" else None
    emit(table, format, output, inputs, text=text)


def _arguments(settings: dict[str, Any]) -> dict[str, Any]:
    """Gather the options of the test, and those of the split, each of which asks for one."""
    options = assigned(settings.pop("option"))
    if on := settings.pop("on"):
        options["on"] = on
    settings["span"] = settings["span"] and settings["span"].split(",")
    how = {key: value for key in _OF_SPLIT if (value := settings.pop(key))}
    for key in ("shares", "counts"):
        settings[key] = assigned(settings[key].split(",") if settings[key] else [])
    return settings | {"options": options, "split": how or settings["split"]}


def _without_blank_columns(table: "Table") -> "Table":
    """Notes go to standard error, so the table for people leaves out that column too."""
    columns = {
        name: cells
        for name, cells in table.columns.items()
        if name != "note" and any(cell is not None for cell in cells)
    }
    return replace(table, columns=columns)
