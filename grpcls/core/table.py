"""The plain table in which every command hands over its results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeAlias

if TYPE_CHECKING:
    import pandas
    import polars

Cell: TypeAlias = str | int | float | bool | None


@dataclass(frozen=True)
class Table:
    """Named columns of equal length. ``table["name"]`` is a column; iterating gives rows."""

    columns: Mapping[str, Sequence[Cell]]
    title: str = ""
    notes: tuple[str, ...] = ()
    """What a reader should know. Commands print these to standard error."""

    @classmethod
    def from_rows(
        cls,
        names: Sequence[str],
        rows: Iterable[Sequence[Cell]],
        title: str = "",
        notes: tuple[str, ...] = (),
    ) -> Self:
        columns = list(zip(*rows, strict=True)) or [()] * len(names)
        return cls(dict(zip(names, map(list, columns), strict=True)), title, notes)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> Sequence[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, row, strict=True))

    def to_polars(self) -> "polars.DataFrame":
        import polars

        return polars.DataFrame(dict(self.columns), strict=False)

    def to_pandas(self) -> "pandas.DataFrame":
        import pandas

        return pandas.DataFrame(dict(self.columns))
