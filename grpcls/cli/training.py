"""What the commands that learn from a table share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from grpcls.cli.arguments import SOURCE, assigned, plugin_option

rule_option = click.option(
    "--rule",
    metavar="NAME",
    help="Such as normal-bayes, random-effects, rank-sum or markov-chain.  [default: auto]",
)


def training_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add DATA, ``--option``, ``--priors`` and ``--plugin``: ``data``, ``options``, ``priors``.

    An ``output`` that would replace one of the inputs is refused before the command does its work.
    """

    @click.argument("data", nargs=-1, required=True, type=SOURCE)
    @click.option("--option", multiple=True, metavar="KEY=VALUE", help="An option of the rule.")
    @click.option(
        "--priors",
        metavar="PRIORS",
        help="equal, or A=0.7,B=0.3.  [default: the shares of the training groups]",
    )
    @plugin_option
    @wraps(command)
    def settled(
        data: Sequence[str], option: Sequence[str], plugins: Sequence[str], **others: Any
    ) -> Any:
        from grpcls.runner.plugins import plugged

        if others["output"] not in (None, Path("-")):
            from grpcls.report.files import check_target

            inputs = [*data, *plugins, others.get("train"), others.get("model")]
            check_target(others["output"], inputs)
        with plugged(plugins):
            return command(data=data, options=assigned(option), **others)

    return settled
