"""Several files as one table: each file is a group, and each subfolder a class."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from grpcls.core.errors import InputError, listed
from grpcls.core.ragged import starts_of
from grpcls.tables.layout import Layout
from grpcls.tables.names import fold, is_unnamed, natural_key
from grpcls.tables.sheet import Expected, Sheet, as_text, stacked

_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")
_MOST_NOTES = 5


class File(NamedTuple):
    path: Path
    folder: str | None
    """The subfolder in which it was found."""


def list_files(paths: Sequence[Path]) -> list[File]:
    """Replace each folder by the tables in it and below it, with 2 before 10."""
    if not paths:
        raise InputError("no file is given. Name a table.")
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(File(path, None))
            continue
        inner = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
        tables = sorted(filter(_is_table, inner), key=lambda file: natural_key(str(file)))
        if not tables:
            raise InputError(f"{path}: the folder has no table. Add {listed(_SUFFIXES, 10)} files.")
        files += [File(path / file, file.parts[0] if file.parent.name else None) for file in tables]
    return list({file.path: file for file in files}.values())


def join_files(
    source: str, files: list[File], sheets: list[Sheet], layout: Layout, expected: Expected
) -> Sheet:
    """Stack the tables. A file's name and its subfolder stand in for absent group and label."""
    group, label, unit = layout.group or "group", expected.label, "group"
    if expected.lone and all(len(sheet.columns) == 1 for sheet in sheets):
        group, unit = expected.lone, "object"
    notes = [note for sheet in sheets for note in sheet.notes]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"{source}: {len(notes) - _MOST_NOTES} more notes on its files."]
    sizes = np.array([len(sheet) for sheet in sheets])
    starts = starts_of(sizes)

    def locate(row: int) -> str:
        at = int(np.searchsorted(starts, row, side="right")) - 1
        return sheets[at].locate(row - int(starts[at]))

    joined = Sheet(source, {}, locate, notes=notes)
    joined.columns[group] = _key(sheets, group, _group_names(files))
    if not all(sheet.names.get(group) for sheet in sheets):
        joined.note(f"read {len(files):,} files, each as one {unit}.")
    if label and any(f.folder or s.names.get(label) for f, s in zip(files, sheets, strict=True)):
        joined.columns[label] = _key(sheets, label, [file.folder for file in files])
        if not any(sheet.names.get(label) for sheet in sheets):
            classes = dict.fromkeys(filter(None, (file.folder for file in files)))
            joined.note(f"took the subfolders {listed(classes)} as classes.")
    for name in _shared_names(sheets, {fold(group), fold(label)}):
        parts = [sheet[sheet.names.find(name)] for sheet in sheets]
        if len({part.dtype for part in parts}) > 1:
            numeric = all(part.dtype.is_numeric() for part in parts)
            parts = [part.cast(pl.Float64) if numeric else as_text(part) for part in parts]
        joined.columns[name] = stacked(parts)
    return joined


def _is_table(file: Path) -> bool:
    hidden = any(part.startswith((".", "~$", "__")) for part in file.parts)
    about = file.stem.lower() in ("readme", "license", "licence")
    return file.suffix.lower() in _SUFFIXES and not hidden and not about


def _group_names(files: list[File]) -> list[str]:
    """Name each file by its stem, with as much more of its path as makes the names distinct."""
    for names in (
        [file.path.stem for file in files],
        [f"{file.path.parent.name}/{file.path.stem}" for file in files],
    ):
        if len(set(names)) == len(names):
            return names
    return [str(file.path) for file in files]


def _key(sheets: list[Sheet], name: str, defaults: Sequence[str | None]) -> pl.Series:
    parts = [
        as_text(sheet[own])
        if (own := sheet.names.get(name))
        else pl.Series([default] * len(sheet), dtype=pl.String)
        for sheet, default in zip(sheets, defaults, strict=True)
    ]
    return stacked(parts)


def _shared_names(sheets: list[Sheet], keys: set[str]) -> list[str]:
    """Return the columns besides the keys, which every file must have."""
    first, *others = (
        [name for name in sheet.columns if fold(name) not in keys and not is_unnamed(name)]
        for sheet in sheets
    )
    for sheet, names in zip(sheets[1:], others, strict=True):
        matched = set(map(sheet.names.get, first))
        absent = [name for name in first if not sheet.names.get(name)]
        if odd := absent + [name for name in names if name not in matched]:
            raise sheet.fault(
                f"of this file and {sheets[0].source}, only one has the column {listed(odd)}. "
                "Give every file the same columns."
            )
    return first
