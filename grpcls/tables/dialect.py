"""How a text file is written: its encoding, its separator and where its table starts."""

from dataclasses import dataclass
from functools import cached_property

from grpcls.core.encodings import best_reading
from grpcls.core.errors import InputError
from grpcls.tables.header import HEAD_ROWS, Header, check_width, find_header, used_width
from grpcls.tables.numbers import is_number
from grpcls.tables.records import Records
from grpcls.tables.sheet import Expected

HEAD_BYTES = 2**16
_SEPARATORS = "\t;|, "  # a later one is likelier to occur inside cells


@dataclass(frozen=True)
class Head:
    """The first records of a file, as one separator cuts them."""

    separator: str
    rows: list[list[str]]
    header: Header

    @cached_property
    def body(self) -> list[list[str]]:
        """The rows below the header that are not blank."""
        return [row for row in self.rows[self.header.row + 1 :] if used_width(row)]

    @property
    def numbers(self) -> int:
        """How many of the first rows begin with a number."""
        return sum(is_number(row[0]) for row in self.rows if row)

    @property
    def merit(self) -> tuple[int, bool, bool]:
        width = len(self.rows[self.header.row])
        fitting = sum(used_width(row) <= width <= len(row) for row in self.body)
        return self.header.matches, 2 * fitting >= len(self.body), width > 1


def decoded(source: str, data: bytes, encoding: str | None) -> tuple[bytes, list[str]]:
    """Return the text in UTF-8, with a note if another encoding was detected."""
    if encoding is not None:
        try:
            return data.decode(encoding).encode(), []
        except (LookupError, ValueError) as error:
            raise InputError(f"{source}: {error}. Check --encoding.") from None
    match = best_reading(data)
    if match is None:
        raise InputError(
            f"{source}: this is not a workbook, Parquet, or text in UTF-8, UTF-16, cp1251 or "
            "cp1252. Unpack it, save it as one of these, or name its encoding with --encoding."
        )
    if match.encoding == "utf_8":
        return data, []
    return str(match).encode(), [
        f"read as {match.encoding}. If names look wrong, pass --encoding, such as --encoding utf-8."
    ]


def read_head(source: str, data: bytes, separator: str | None, expected: Expected) -> Head:
    """Take the separator that reveals the expected names, or else gives a regular table."""
    start = data[: max(HEAD_BYTES, data.find(b"\n", HEAD_BYTES) + 1) * 3]
    lines = start.splitlines(keepends=True)
    whole_lines = lines if len(start) == len(data) else lines[:-1] or lines
    sample = b"".join(whole_lines[:HEAD_ROWS]).decode(errors="ignore").encode()
    if not sample.strip(b"\xef\xbb\xbf \t\r\n"):
        raise InputError(f"{source}: the file is empty. Give a table with a header and rows.")
    heads: list[Head] = []
    for candidate in separator or _SEPARATORS:
        if not heads or candidate.encode() in sample:
            if candidate != " " or not expected.bare:
                check_width(lines[0].count(candidate.encode()) + 1, source)
            rows = [cells for _, cells in Records(source, sample, candidate).walk()]
            heads.append(Head(candidate, rows, find_header(rows, expected)))
    return max(heads, key=lambda head: (expected.bare and head.numbers, head.merit))
