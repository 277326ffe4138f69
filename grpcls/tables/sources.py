"""Open whatever a user calls a table: a file of any kind, several files, a folder or a frame."""

import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_FILE_BYTES
from grpcls.tables.delimited import read_delimited
from grpcls.tables.frames import read_frame, read_parquet
from grpcls.tables.layout import Layout, Source
from grpcls.tables.many import join_files, list_files
from grpcls.tables.numbers import with_numbers
from grpcls.tables.sheet import Expected, Sheet, too_large
from grpcls.tables.tidy import tidied

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_sheet(source: Source, layout: Layout, expected: Expected) -> Sheet:
    """Return the table with its numbers parsed, and without the rows that hold no data."""
    paths = [source] if isinstance(source, str | PathLike) else source
    if not isinstance(paths, Sequence) or not all(isinstance(p, str | PathLike) for p in paths):
        return _finished(read_frame(source), layout, expected)
    if len(paths) == 1 and (paths[0] == "-" or not Path(paths[0]).is_dir()):
        return _read_file(paths[0], layout, expected)
    files = list_files([Path(path) for path in paths])
    sheets = [_read_file(file.path, layout, expected) for file in files]
    name = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and {len(paths) - 1} more"
    return join_files(name, files, sheets, layout, expected)


def _read_file(path: str | PathLike[str], layout: Layout, expected: Expected) -> Sheet:
    """Tell a file's kind by its first bytes, so that a pipe or a wrong suffix does no harm."""
    source = "standard input" if path == "-" else str(path)
    data = _read_bytes(path, source)
    if layout.header is not None:
        expected = replace(expected, bare=True)
    if data.startswith(_WORKBOOKS):
        from grpcls.tables.workbook import read_workbook

        sheet = read_workbook(source, data, layout, expected)
    elif data.startswith(b"PAR1\x15"):
        sheet = read_parquet(source, data)
    else:
        sheet = read_delimited(source, data, layout, expected)
    return _finished(sheet, layout, expected)


def _read_bytes(path: str | PathLike[str], source: str) -> bytes:
    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)  # once Polars is loaded, a pipe ignores Ctrl-C
    try:
        if path == "-":
            return sys.stdin.buffer.read() if sys.stdin else b""
        if Path(path).stat().st_size > MAX_FILE_BYTES:
            raise too_large(source, MAX_FILE_BYTES, "bytes")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{source}: {error.strerror}. Check the path.") from None


def _finished(sheet: Sheet, layout: Layout, expected: Expected) -> Sheet:
    return with_numbers(tidied(sheet, expected), layout, expected)
