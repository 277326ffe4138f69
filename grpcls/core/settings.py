"""Turn what a user typed into frozen dataclasses, guided by their type hints.

Specs and ``--option`` both deliver text, and the declared type decides what the text means. So
``1e5`` can be a count, and ``no`` can be a name.
"""

import dataclasses
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from numbers import Rational, Real
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from grpcls.core.errors import InputError, NotWholeError, inside, unknown

T = TypeVar("T")

_NUMBER = re.compile(
    r"[-+]?(\d[\d_]{0,40}\.?\d{0,40}|\.\d{1,40})([eE][-+]?\d{1,3})?|\d{1,20}/\d{1,20}"
)
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("", "~", "null")


@dataclasses.dataclass(frozen=True)
class Range:
    """Limits on a number, given in ``Annotated``. ``above`` and ``below`` exclude the limit."""

    least: float | None = None
    most: float | None = None
    above: float | None = None
    below: float | None = None

    def check(self, number: float) -> None:
        for words, limit, holds in (
            ("at least", self.least, operator.ge),
            ("at most", self.most, operator.le),
            ("above", self.above, operator.gt),
            ("below", self.below, operator.lt),
        ):
            if limit is not None and not holds(number, limit):
                shown = f"{float(number):.12g}"
                raise InputError(f"{shown} is out of range. It must be {words} {limit:,}.")


@dataclasses.dataclass(frozen=True)
class Key:
    """The name that users type for a field, given in ``Annotated`` where the two differ."""

    name: str


@dataclasses.dataclass(frozen=True)
class Parser:
    """A field's own way from typed values to an object, given in ``Annotated``."""

    parse: Callable[[Any], Any]
    schema: str
    """The name of its definition in the JSON Schema of specs."""


Positive = Annotated[float, Range(above=0)]
Probability = Annotated[float, Range(0, 1)]
Level = Annotated[float, Range(above=0, below=1)]
Vector = tuple[float, ...]
Matrix = tuple[tuple[float, ...], ...]


class Setting(NamedTuple):
    """One field of a settings class."""

    field: str
    hint: Any
    required: bool


@cache
def settings_of(cls: type) -> dict[str, Setting]:
    """Map the keys that users type to the fields of ``cls``. Fields named ``_x`` have no key."""
    if not dataclasses.is_dataclass(cls):
        return {}
    hints = get_type_hints(cls, include_extras=True)
    found = {}
    for field in dataclasses.fields(cls):
        if field.init and not field.name.startswith("_"):
            hint = hints[field.name]
            keys = [
                mark.name for mark in getattr(hint, "__metadata__", ()) if isinstance(mark, Key)
            ]
            required = field.default is field.default_factory is dataclasses.MISSING
            found[keys[0] if keys else field.name] = Setting(field.name, hint, required)
    return found


def build(cls: type[T], given: object) -> T:
    """Build ``cls`` from a mapping of its keys, refusing unknown, missing and impossible ones."""
    settings = settings_of(cast(type, cls))
    values = {}
    for key, value in as_mapping(given).items():
        if key not in settings:
            raise unknown("key", key, settings, key)
        values[settings[key].field] = convert_at(key, value, settings[key].hint)
    for key, setting in settings.items():
        if setting.required and setting.field not in values:
            raise InputError(f'"{key}" is missing. Add it.')
    return cls(**values)


def build_from(cls: type[T], keys: Mapping[str, Any]) -> T:
    """Build ``cls`` from those of ``keys`` that are its own."""
    return build(cls, {key: keys[key] for key in keys if key in settings_of(cast(type, cls))})


def as_mapping(value: object) -> dict[str, Any]:
    """Return a copy of a mapping with text keys, or refuse anything else."""
    if not isinstance(value, Mapping):
        raise _expected("keys with values, such as {key: value}", value)
    return {str(key): item for key, item in value.items()}


def convert(value: Any, hint: Any) -> Any:
    """Return ``value`` as the type ``hint`` describes."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _annotated(value, arguments[0], arguments[1:])
    if origin in (Union, UnionType):
        return _one_of(value, arguments)
    if origin is Literal:
        if str(value).lower() not in arguments:
            raise unknown("value", str(value), arguments)
        return str(value).lower()
    if origin is tuple:
        return _items(value, arguments)
    if origin in (Mapping, dict):
        return {key: convert_at(key, item, arguments[1]) for key, item in as_mapping(value).items()}
    if hint in _SCALARS:
        return _SCALARS[hint](value)
    if isinstance(hint, type) and dataclasses.is_dataclass(hint) and not isinstance(value, hint):
        return build(hint, value)
    return value


def convert_at(step: str | int, value: Any, hint: Any) -> Any:
    """Convert the value of the key, option or list item that an error should name as ``step``."""
    with inside(step):
        return convert(value, hint)


def is_list(value: object) -> bool:
    """Tell whether a value is a list, a tuple, a range or an array."""
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


def is_number(value: object) -> bool:
    """Tell whether a value is a number or spells one."""
    if isinstance(value, str):
        return _NUMBER.fullmatch(value.strip()) is not None
    return isinstance(value, Real) and not isinstance(value, bool)


def _annotated(value: Any, hint: Any, marks: tuple[Any, ...]) -> Any:
    parsers = [mark for mark in marks if isinstance(mark, Parser)]
    result = parsers[0].parse(value) if parsers else convert(value, hint)
    for mark in marks:
        if isinstance(mark, Range) and result is not None:
            mark.check(result)
    return result


def _one_of(value: Any, hints: tuple[Any, ...]) -> Any:
    """Convert to the first member of a union that fits, trying those of the value's shape."""
    if NoneType in hints and (value is None or (isinstance(value, str) and value in _NOTHING)):
        return None
    shape = list if is_list(value) else dict if isinstance(value, Mapping) else str
    members = [hint for hint in hints if hint is not NoneType]
    errors = []
    for hint in [hint for hint in members if _shape(hint) is shape] or members[:1]:
        try:
            return convert(value, hint)
        except InputError as error:
            errors.append(error)
    raise max(errors, key=lambda error: len(error.path))


def _shape(hint: Any) -> type:
    """Whether a type is typed as a list, a mapping or a single word."""
    origin = get_origin(hint)
    if origin is Annotated:
        return _shape(get_args(hint)[0])
    if origin in (Mapping, dict) or dataclasses.is_dataclass(hint):
        return dict
    return list if origin is tuple else str


def _items(value: Any, hints: tuple[Any, ...]) -> tuple[Any, ...]:
    if not is_list(value):
        raise _expected("a list, such as [a, b]", value)
    if hints[-1] is Ellipsis:
        hints = hints[:1] * len(value)
    if len(hints) != len(value):
        raise InputError(f"the list has {len(value)} items. Give {len(hints)}.")
    return tuple(map(convert_at, range(len(hints)), value, hints))


def _fraction(value: Any) -> Fraction:
    if is_number(value):
        try:
            exact = Fraction(value if isinstance(value, Rational) else str(value).strip())
            if math.isfinite(exact):
                return exact
        except (ValueError, ArithmeticError):
            pass
    raise _expected("a finite number, such as 2, 0.5 or 1e-3", value)


def _real(value: Any) -> float:
    is_ready = isinstance(value, float) and math.isfinite(value) and value != 0  # not -0.0
    return float(value if is_ready else _fraction(value))


def _integer(value: Any) -> int:
    number = _fraction(value)
    if number.denominator != 1:
        raise NotWholeError(_expected("a whole number", value).message)
    return int(number)


def _boolean(value: Any) -> bool:
    if (word := str(value).lower()) not in _BOOLEANS:
        raise _expected("true or false", value)
    return _BOOLEANS[word]


def _text(value: Any) -> str:
    if not isinstance(value, str | Real):
        raise _expected("text", value)
    return str(value)


def _expected(what: str, value: object) -> InputError:
    if isinstance(value, Mapping):
        found = "keys with values"
    elif is_list(value):
        found = "a list"
    else:
        found = "nothing" if value is None or value == "" else f'"{str(value)[:60]}"'
    return InputError(f"found {found}. Give {what}.")


_SCALARS: dict[Any, Callable[[Any], Any]] = {
    Fraction: _fraction,
    float: _real,
    int: _integer,
    bool: _boolean,
    str: _text,
}
