"""Tables with one row per group that hold its count, means and covariances."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from typing import Self

import numpy as np

from grpcls.core.arrays import Array
from grpcls.core.errors import listed
from grpcls.core.limits import MAX_SIZE
from grpcls.core.ragged import Summaries
from grpcls.tables.layout import Layout
from grpcls.tables.names import Columns, fold
from grpcls.tables.sheet import Sheet, quoted
from grpcls.tables.values import read_numbers

_COUNTS = ("count", "n", "size")
_ROUNDING = 2e-3
"""How far below 0 the rounding of typed figures may push an eigenvalue of the correlations."""


@dataclass(frozen=True, eq=False)
class SummaryColumns:
    """The columns ``count``, ``mean_A`` and ``cov_A_B``, with ``var_A`` or ``sd_A`` allowed."""

    sheet: Sheet
    free: list[str]
    features: list[str]

    @classmethod
    def find(cls, sheet: Sheet, free: list[str], one_row_each: bool) -> Self | None:
        """Recognise the layout by its names. Means and spreads alone are ordinary features."""
        features = [name[5:] for name in free if name[:5].lower() in ("mean_", "mean ")]
        if not features:
            return None
        names, first = Columns(sheet.source, free), features[0]
        crossed = any(names.get(f"cov_{first}_{other}") for other in features) or any(
            names.get(f"cov_{other}_{first}") for other in features
        )
        spread = names.get(f"var_{first}") or names.get(f"sd_{first}")
        if not (crossed or (spread and one_row_each and any(map(names.get, _COUNTS)))):
            return None
        if not one_row_each:
            raise sheet.fault(
                "the columns hold the means and covariances of groups, but a group has several "
                "rows. Give each row its own group, or pass --features '*' for ordinary features."
            )
        return cls(sheet, free, features)

    def read(self, layout: Layout, wanted: Sequence[str]) -> Summaries:
        """Return the summaries of the ``wanted`` features."""
        sheet, names, dim = self.sheet, Columns(self.sheet.source, self.free), len(wanted)
        used = [self._column(names, *_COUNTS)]
        used += [self._column(names, f"mean_{name}") for name in wanted]
        rows, columns = np.triu_indices(dim)
        for a, b in combinations_with_replacement(wanted, 2):
            other = (f"var_{a}", f"sd_{a}") if a == b else (f"cov_{b}_{a}",)
            used.append(self._column(names, f"cov_{a}_{b}", *other))
        if len(set(used)) < len(used):
            raise sheet.fault("a cov_ column fits two pairs of features. Rename them without _.")
        values = read_numbers(sheet, used, layout)
        sizes, means, entries = np.split(values, [1, 1 + dim], axis=1)
        deviations = [fold(name).startswith("sd ") for name in used[1 + dim :]]
        self._check(sizes[:, 0], means, entries, used)
        entries = np.nan_to_num(entries)
        entries[:, deviations] *= np.abs(entries[:, deviations])
        covariances = np.empty((len(sheet), dim, dim))
        covariances[:, rows, columns] = covariances[:, columns, rows] = entries
        self._check_mirror(names, wanted, covariances, layout)
        self._check_definite(covariances)
        sheet.note(f"read each row as the count, means and covariances of {listed(wanted)}.")
        taken = set(used)
        if rest := [n for n in self.free if n not in taken and not fold(n).startswith("cov ")]:
            sheet.note(f"left out {listed(rest)} (no part of a summary).")
        scatters = covariances * (sizes - 1)[..., None]
        return Summaries(sizes[:, 0].astype(np.int64), np.ascontiguousarray(means), scatters)

    def _column(self, names: Columns, *spellings: str) -> str:
        for name in filter(None, map(names.get, spellings)):
            return name
        raise self.sheet.fault(
            f"the columns look like counts, means and covariances, but {quoted(spellings[0])} is "
            "not among them. Add it, or pass --features '*' for ordinary features."
        )

    def _check(self, sizes: Array, means: Array, entries: Array, names: list[str]) -> None:
        for row in np.flatnonzero(~((sizes >= 1) & (sizes <= MAX_SIZE) & (sizes % 1 == 0))):
            message = f"the count is {sizes[row]:g}. Give a whole number from 1 to {MAX_SIZE:,}."
            raise self.sheet.fault(message, row)
        empty = np.hstack([np.isnan(means), np.isnan(entries) & (sizes > 1)[:, None]])
        for row, at in np.argwhere(empty):
            message = f"the cell in column {quoted(names[at + 1])} is empty. Fill it."
            raise self.sheet.fault(message, row)

    def _check_mirror(
        self, names: Columns, wanted: Sequence[str], covariances: Array, layout: Layout
    ) -> None:
        """Where both halves of the matrix are given, they must agree."""
        pairs = {
            name: covariances[:, row, at]
            for row, at in combinations(range(len(wanted)), 2)
            if (name := names.get(f"cov_{wanted[at]}_{wanted[row]}"))
        }
        if pairs:
            lower = read_numbers(self.sheet, list(pairs), layout)
            upper = np.column_stack(list(pairs.values()))
            for row, at in np.argwhere(np.abs(lower - upper) > _ROUNDING * np.abs(upper)):
                message = f"{quoted(list(pairs)[at])} differs from its mirror image. Correct one."
                raise self.sheet.fault(message, row)

    def _check_definite(self, covariances: Array) -> None:
        scales = np.sqrt(np.abs(np.diagonal(covariances, axis1=1, axis2=2)))
        scales = np.maximum(scales, 1e-100)
        with np.errstate(over="ignore"):
            correlations = np.clip(covariances / scales[:, :, None] / scales[:, None, :], -2, 2)
        for row in np.flatnonzero(~(np.linalg.eigvalsh(correlations)[:, 0] > -_ROUNDING)):
            raise self.sheet.fault(
                "no data have these covariances: the matrix is not positive semidefinite. "
                "Check for a negative variance, or a correlation beyond 1.",
                row,
            )
