"""The options with which classify, evaluate and fit choose how to learn."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add ``--option``, ``--priors`` and ``--plugin``: the arguments ``options`` and ``priors``."""

    @click.option("--option", multiple=True, metavar="KEY=VALUE", help="An option of the rule.")
    @click.option(
        "--priors",
        metavar="PRIORS",
        help="equal, or A=0.7,B=0.3.  [default: the shares of the training groups]",
    )
    @click.option(
        "--plugin",
        multiple=True,
        metavar="FILE|MODULE",
        help="Run your own code, so that --rule can be MODULE:Class.",
    )
    @wraps(command)
    def settled(option: tuple[str, ...], plugin: tuple[str, ...], **others: Any) -> Any:
        from grpcls.runner.plugins import plugged

        options = {}
        if option:
            from grpcls.runner.loader import read_assignments

            options = read_assignments(option)
        with plugged(plugin):
            return command(options=options, **others)

    return settled
