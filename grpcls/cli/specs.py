"""Options that the commands which read a spec share."""

import click

plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="FILE|MODULE",
    help="Import your own code, so that module:Class may name its classes. Repeatable.",
)
seed_option = click.option("--seed", metavar="N", help="Replace the spec's seed.")
set_option = click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="Replace a swept variable or any value, as in classes.high.sd=2. Repeatable.",
)
workers_option = click.option("--workers", type=int, help="Processes.  [default: all cores]")
cluster_option = click.option("--cluster", metavar="ADDRESS", help="Run on this Dask scheduler.")
