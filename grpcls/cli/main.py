"""The ``grpcls`` command: finds a subcommand, and ends cleanly whatever stops it."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from grpcls import __version__
from grpcls.cli.output import note
from grpcls.core.errors import InputError

COMMANDS = (
    "classify",
    "evaluate",
    "fit",
    "homogeneity",
    "simulate",
    "plan",
    "generate",
    "bound",
    "reproduce",
)
BAD_INPUT = 2
INTERRUPTED = 130


class Commands(click.Group):
    """Imports a subcommand only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"grpcls.cli.{cmd_name}").command
        command.name = cmd_name
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click leaves quietly
        except InputError as error:
            note(f"Error: {error}")
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            note(f"Error: {place}{error.strerror or error}.")
        except MemoryError:
            note("Error: out of memory. Use fewer workers or smaller sizes.")
        except KeyboardInterrupt:
            note("Interrupted.")
            raise click.exceptions.Exit(INTERRUPTED) from None
        raise click.exceptions.Exit(BAD_INPUT)


@click.group("grpcls", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="grpcls")
def main() -> None:
    """Classify groups of observations that are known to come from one class.

    \b
    Examples:
      grpcls classify lots.csv     name the class of each unlabelled group
      grpcls simulate              compare rules by simulation
    """
    # Collecting while libraries load, and again at exit, would take a fifth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
