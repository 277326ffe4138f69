"""Values as text for people to read, alone and in aligned columns."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat

from grpcls.core.table import Cell, Table

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
GAP = "  "
DIGITS = 5


def printable(text: str, keep: str = "") -> str:
    """Spell out the characters that would steer a terminal or spoil a page, but for ``keep``."""
    return _CONTROLS.sub(
        lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text
    )


def shortened(text: str, most: int) -> str:
    """Make text printable, and cut it to ``most`` letters."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def shown(value: Cell, digits: int = DIGITS) -> str:
    """Write a value for reading. A number just under 1 is never rounded up to certainty."""
    if isinstance(value, float):
        text = f"{value:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value:.{digits}g}"
        return f">0.{'9' * digits}" if text == "1" and value < 1 - 1e-15 else text
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else printable(str(value))


def width(text: str) -> int:
    """Count the terminal columns that ``text`` takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(column: Sequence[str], right: bool = False) -> list[str]:
    """Pad the texts of a column to one width."""
    widths = list(map(len if "".join(column).isascii() else width, column))
    widest = max(widths)
    lengths = [widest + len(text) - own for text, own in zip(column, widths, strict=True)]
    return list(map(str.rjust if right else str.ljust, column, lengths))


def is_numeric(column: Sequence[Cell]) -> bool:
    """Tell whether a column holds numbers, which are aligned to the right."""
    return not any(issubclass(kind, str | bool) for kind in set(map(type, column)))


def to_text(table: Table) -> str:
    """Lay a table out in aligned columns under its title. Nothing is cut short."""
    columns = []
    for name, values in table.columns.items():
        head, *body = padded([printable(name), *_all_shown(values)], is_numeric(values))
        columns.append([head, "-" * width(head), *body])
    title = [printable(table.title, keep="\n"), ""] if table.title else []
    lines = map(str.rstrip, map(GAP.join, zip(*columns, strict=True)))
    return "\n".join([*title, *lines, ""])


def _all_shown(column: Sequence[Cell]) -> Iterable[str]:
    """Apply :func:`shown` to a long column, with no call for the values that need no care."""
    kinds = set(map(type, column))
    if kinds <= {str, int}:
        texts = list(map(str, column))
        if "".join(texts).isprintable():
            return texts
    if kinds == {float}:  # only those that round to 1, or take a positive exponent, need care
        pairs = zip(column, map(format, column, repeat(f".{DIGITS}g")), strict=True)
        return [shown(value) if text == "1" or "+" in text else text for value, text in pairs]
    return map(shown, column)
