"""Signs that a column is bookkeeping and not a measurement: an id, a counter or a time."""

import re
from functools import lru_cache

import numpy as np
import polars as pl

from grpcls.core.arrays import Array
from grpcls.tables.sheet import is_whole

_ID = re.compile(
    r"(?:.* )?(?:id|uuid|guid|barcode)|id .*"
    r"|(?:lot|batch|patient|subject|participant|person|user|customer|animal|specimen|sample|bag"
    r"|session|recording|run|trial|series|serial|item|unit|device|sensor|object|file|case|group"
    r"|grp|партия|пациент|группа|объект|образец) ?(?:id|no|nr|num|number|name|code)?"
    r"|name|key|имя"
)
_CLOCK = re.compile(
    r"(?:date ?)?time(?: ?stamp)?(?: (?:s|sec|seconds|ms|us|ns|min|h|utc))?|date"
    r"|(?:row|frame|obs)(?: ?(?:no|nr|num|number))?|index|idx|время|дата|zeit|datum"
)
_MAYBE_CLOCK = re.compile(
    r"(?:.* )?(?:time|date|timestamp|index|elapsed)(?: .*)?"
    r"|t|ts|i|n|no|nr|step|tick|epoch|round|pos|position|order|seq|day|week|month|year|номер|"
)
_REMARK = re.compile(r"(?:comment|note|remark)s?|description|примечание|комментарий|bemerkung")
_STEPS = 10
"""Equal steps that no measurement takes by chance."""


@lru_cache(maxsize=256)
def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def is_id(name: str, column: pl.Series) -> bool:
    """Tell whether a column is named like an id, and holds text or whole numbers."""
    return bool(_ID.fullmatch(_words(name))) and not column.dtype.is_temporal() and is_whole(column)


def is_named_remark(name: str) -> bool:
    return _REMARK.fullmatch(_words(name)) is not None


def is_named_clock(name: str) -> bool:
    """Tell whether a name means a time or a row's number, whatever the values."""
    return _CLOCK.fullmatch(_words(name)) is not None


def may_be_clock(name: str) -> bool:
    """Tell whether a name, such as ``t`` or ``reaction time``, may mean either."""
    return _MAYBE_CLOCK.fullmatch(_words(name)) is not None


def are_packed_dates(values: Array) -> Array:
    """Mark the columns that hold dates such as 20240131."""
    marked = np.asarray((abs(values - 2e7) < 1e6).all(axis=0))
    month, day = np.divmod(values[:, marked] % 10_000, 100)
    marked[marked] = ((abs(month - 6.5) < 6) & (abs(day - 16) < 16) & (day % 1 == 0)).all(axis=0)
    return marked


def is_unix_time(value: float) -> bool:
    """Tell whether a value may count seconds, or thousandths of them, from 1970 to our days."""
    return any(1.2e9 < value / unit < 2.2e9 for unit in (1, 1e3, 1e6, 1e9))


def counters(values: Array, groups: Array) -> Array:
    """Mark the columns of rows sorted by group that move in equal steps within every group."""
    marked = np.zeros(values.shape[1], dtype=bool)
    rows = np.flatnonzero(groups[1:] == groups[:-1])
    if len(rows) >= _STEPS:
        with np.errstate(over="ignore", invalid="ignore"):
            for at in np.flatnonzero(_even(values[rows[:_STEPS] + 1] - values[rows[:_STEPS]])):
                marked[at] = _even(np.diff(values[:, at])[rows])
    return marked


def rises(column: Array, groups: Array) -> bool:
    """Tell whether a column, sorted by group, never turns back within a group."""
    inside, later, earlier = groups[1:] == groups[:-1], column[1:], column[:-1]
    up, down = (inside & (later > earlier)).sum(), (inside & (later < earlier)).sum()
    return bool(min(up, down) == 0 and max(up, down) >= 3)


def _even(steps: Array) -> Array:
    """Steps are equal up to the rounding of a clock such as 0.033, 0.067, 0.100."""
    return np.asarray((np.abs(steps - steps[0]) < 0.04 * np.abs(steps[0])).all(axis=0))
