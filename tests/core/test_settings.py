from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np
import pytest

from grpcls.core.errors import InputError
from grpcls.core.settings import Key, Level, Matrix, Range, build, convert


@dataclass(frozen=True)
class Example:
    count: Annotated[int, Range(1, 10), Key("n")]
    sizes: Mapping[str, tuple[Level, ...]] | None = None
    _hidden: int = 0


@pytest.mark.parametrize(
    ("value", "hint", "expected"),
    [
        ("1e5", int, 100_000),
        ("010", int, 10),
        ("1_000", int, 1000),
        (np.int64(3), int, 3),
        ("1e-3", float, 0.001),
        ("1/4", float, 0.25),
        (0.05, Fraction, Fraction(1, 20)),
        ("no", str, "no"),
        ("No", bool, False),
        ("null", int | None, None),
        ("auto", int | Literal["auto"], "auto"),
        (np.eye(2), float | tuple[float, ...] | Matrix, ((1, 0), (0, 1))),
    ],
)
def test_the_type_decides_what_text_means(value, hint, expected):
    assert convert(value, hint) == expected


@pytest.mark.parametrize("value", ["10:50", "nan", ".inf", "1e999", "1/0", "0,5", "", True, np.nan])
def test_what_is_no_finite_number_is_refused(value):
    with pytest.raises(InputError, match="finite number"):
        convert(value, float)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, '"n" is missing'),
        ({"n": "11"}, "n: 11 is out of range. It must be at most 10"),
        ({"n": "1.5"}, "whole number"),
        ({"n": 1, "sises": {}}, 'Did you mean "sizes"'),
        ({"n": 1, "_hidden": 1}, "unknown key"),
        ({"n": 1, "sizes": {"a": [0.5, 1]}}, r"sizes.a\[1\]: 1 is out of range"),
    ],
)
def test_a_fault_names_its_place(keys, message):
    with pytest.raises(InputError, match=message):
        build(Example, keys)
