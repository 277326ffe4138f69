"""Errors that the user can mend, and the wording they share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message says where, what and the cure; commands exit with status 2.

    ``path`` holds the keys that lead to the faulty setting, when there is one.
    """

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        place = "".join(steps).removeprefix(".")
        return f"{place}: {self.message}" if place else self.message


class TooSmallError(InputError):
    """A rule is undefined at these sizes. A sweep skips the cell if the rule runs in another."""


class NotWholeError(InputError):
    """A count was given a fraction. A swept range is then rounded."""


@contextmanager
def inside(*path: str | int) -> Iterator[None]:
    """Put ``path`` before the path of any :class:`InputError` raised in the block."""
    try:
        yield
    except InputError as error:
        error.path = (*path, *error.path)
        raise


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [f'"{name}"' for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def counted(count: int, noun: str) -> str:
    """Write a count with its noun: "1 row", "2,000 rows"."""
    return f"{count:,} {noun}" + "s" * (count != 1)


def unknown(what: str, name: str, known: Iterable[str], *path: str | int) -> InputError:
    """Build the error for a name that is not among ``known``, offering the nearest one."""
    from difflib import get_close_matches

    choices = {choice.lower(): choice for choice in known}
    if nearest := get_close_matches(name[:100].lower(), choices, n=1):
        cure = f'Did you mean "{choices[nearest[0]]}"?'
    elif choices:
        cure = f"Use one of {listed(choices.values(), most=20)}."
    else:
        cure = "Remove it."
    return InputError(f'unknown {what} "{name[:100]}". {cure}', *path)
