"""Swept variables: their values, and their substitution for ``$name``."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np

from grpcls.core.errors import InputError, inside, unknown
from grpcls.core.limits import MAX_CELLS
from grpcls.core.settings import Key, Range, build, convert, is_list, is_number
from grpcls.core.table import Cell

_REFERENCE = re.compile(r"(-?)\$([^\W\d][\w-]*)")


@dataclass(frozen=True)
class Span:
    """Evenly spaced values."""

    start: Annotated[float, Key("from")]
    stop: Annotated[float, Key("to")]
    steps: Annotated[int, Range(1, MAX_CELLS)] = 10
    scale: Literal["linear", "log"] = "linear"

    def values(self) -> list[float]:
        if self.scale == "log" and min(self.start, self.stop) <= 0:
            raise InputError("a log scale needs ends above 0. Change them, or the scale.")
        space = np.geomspace if self.scale == "log" else np.linspace
        noise = 0 if self.scale == "log" else 1e-13 * abs(self.stop - self.start)
        exact = space(self.start, self.stop, self.steps).tolist()
        return [float(f"{value:.12g}") if abs(value) > noise else 0.0 for value in exact]


@dataclass(frozen=True)
class Variable:
    """The values of a swept variable, by the label that each has in the results."""

    values: Mapping[Cell, Any]
    is_span: bool = False

    @classmethod
    def parse(cls, given: Any) -> Self:
        """Read a span, a list, a mapping of named values, or a single value."""
        if isinstance(given, Mapping) and not {"from", "to", "steps"}.isdisjoint(given):
            return cls({value: value for value in build(Span, given).values()}, is_span=True)
        pairs: list[tuple[Cell, Any]]
        if isinstance(given, Mapping):
            pairs = [(str(name), value) for name, value in given.items()]
        else:
            pairs = [(typed(value), value) for value in (given if is_list(given) else [given])]
        values: dict[Cell, Any] = {}
        for label, value in pairs:
            if label in values:
                raise InputError(f"{label} is listed twice. Keep one; decimals take a point.")
            values[label] = value
        if not values:
            raise InputError("it has no values. Give a list, such as [1, 2, 5].")
        return cls(values)

    def rounded(self) -> Self:
        return type(self)({round(value): round(value) for value in self.values.values()})


def references(tree: Any) -> Iterator[str]:
    """Yield the name of each variable that ``tree`` refers to."""
    if isinstance(tree, str):
        if found := _REFERENCE.fullmatch(tree):
            yield found[2]
    elif isinstance(tree, Mapping | list | tuple):
        for item in tree.values() if isinstance(tree, Mapping) else tree:
            yield from references(item)


def substitute(tree: Any, values: Mapping[str, Any]) -> Any:
    """Replace ``$name`` and ``-$name``. A variable's value may refer to plain variables."""
    if isinstance(tree, str) and (found := _REFERENCE.fullmatch(tree)):
        sign, name = found.groups()
        if name not in values:
            if not values:
                raise InputError(f'{tree} is not swept. Add "sweep: {{{name}: [...]}}".')
            raise unknown("variable", name, values)
        plain = {key: value for key, value in values.items() if not any(references(value))}
        value = values[name] if name in plain else substitute(values[name], plain)
        return -convert(value, float) if sign else value
    if isinstance(tree, Mapping):
        return {str(key): _substitute_at(str(key), item, values) for key, item in tree.items()}
    if type(tree) in (list, tuple):
        return [_substitute_at(index, item, values) for index, item in enumerate(tree)]
    return tree


def _substitute_at(step: str | int, tree: Any, values: Mapping[str, Any]) -> Any:
    with inside(step):
        return substitute(tree, values)


def typed(value: Any) -> Cell:
    """Return a number as a number, and anything else as the text that would be typed for it."""
    if is_number(value):
        number: float = convert(value, float)
        return int(number) if number.is_integer() and "." not in str(value) else number
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {typed(item)}" for key, item in value.items()) + "}"
    if is_list(value):
        return "[" + ", ".join(str(typed(item)) for item in value) + "]"
    return str(value)
