"""The options with which every command reads a table."""

from collections.abc import Callable

import click

from grpcls.cli.arguments import Command

_HELP = {
    "group": ("COLUMN", "The column that names each row's group.  [default: group]"),
    "label": ("COLUMN", "The column that names the class.  [default: label]"),
    "object": ("COLUMN", "The column that names the object.  [default: object]"),
    "round": ("COLUMN", "The column of rounds, times or dates.  [default: round]"),
    "group-pattern": ("REGEX", "Pick the group out of an id or a file's name: '(.+)_\\d+'."),
    "features": ("COLUMNS", "Use only these columns: x,y or 'ch*' or x1:x9."),
    "ignore": ("COLUMNS", "Leave these columns out."),
    "categorical": ("COLUMNS", "Read these columns as categories, even if they hold numbers."),
    "order": ("COLUMN", "Sort each group's rows by this number, time or date."),
    "sequence": ("COLUMN", "The column of states, or a run of them: p1:p60."),
    "state-unit": ("UNIT", "A state is a whole cell, or each word or character in it."),
    "date-format": ("FORMAT", "How dates are written, such as %d/%m/%Y."),
    "missing": ("WORDS", "Further marks of a missing value, such as -999."),
    "header": ("NAMES", "Name the columns of a file that has no header: group,label,x."),
    "separator": ("CHAR", "What separates cells: a character, tab or space."),
    "decimal": ("CHAR", "The decimal mark: . or ,"),
    "encoding": ("NAME", "The text encoding, such as cp1250."),
    "sheet": ("NAME", "The sheet of a workbook, by name or number."),
}


def _options(*left_out: str) -> Callable[[Command], Command]:
    def add(command: Command) -> Command:
        for name, (metavar, text) in reversed(_HELP.items()):
            if name not in left_out:
                command = click.option(f"--{name}", metavar=metavar, help=text)(command)
        return command

    return add


def reading_options(command: Command) -> Command:
    """Add the options of ``read_dataset``. Collect them in ``**reading`` for ``Layout``."""
    return _options("object", "round")(command)


def object_options(command: Command) -> Command:
    """Add the options of ``read_readings``. Collect them in ``**reading`` for ``Layout``."""
    return _options("label", "categorical", "order", "sequence", "state-unit")(command)
