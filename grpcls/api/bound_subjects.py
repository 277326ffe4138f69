"""The matrix or the sequences that ``bound`` is asked about, and the lengths that they need."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from grpcls.core.arrays import GAP, Array
from grpcls.core.errors import InputError, inside
from grpcls.core.limits import MAX_BOUND_UNITS
from grpcls.core.ragged import Groups
from grpcls.core.settings import Matrix, convert_at, is_list
from grpcls.core.table import Cell, Table
from grpcls.groups.forms import as_states
from grpcls.rules.markov_lda import OffsetShares
from grpcls.rules.markov_numbering import number_states
from grpcls.tables.layout import Layout
from grpcls.theory import chains, esm, lengths

_FORMS = {
    "normal_length": lengths.normal_length,
    "binomial_length": lengths.binomial_length,
    "needed_length": lengths.needed_length,
}


@dataclass(frozen=True, eq=False)
class GivenMatrix:
    """An ergodic transition matrix."""

    matrix: Array
    notes: tuple[str, ...]

    @property
    def states(self) -> int:
        return len(self.matrix)

    @property
    def discreteness(self) -> Fraction | None:
        """The greatest value of which every entry is a multiple, if that can be a ``D``."""
        units = chains.common_units(self.matrix, MAX_BOUND_UNITS)
        return Fraction(1, units) if units and units >= self.states else None

    def needs(self, units: int, confidence: float) -> Table:
        """Tabulate each feature twice: as the paper's (4), and as the limit of the observed (3)."""
        working = esm.working_set(self.states)
        places = np.add(working, self.states - 1)
        features = [chains.paper_features(self.matrix), chains.limit_features(self.matrix)]
        shares = np.array(features)[:, places].ravel()
        found = _lengths(shares, self.states, units, confidence)
        by_paper, by_limit = found["needed_length"].reshape(2, -1).max(axis=1)
        columns: dict[str, Sequence[Cell]] = {
            "feature": ["paper"] * len(working) + ["limit"] * len(working),
            "k": working * 2,
            "share": shares.tolist(),
        }
        return Table(
            columns | {name: column.tolist() for name, column in found.items()},
            f"This matrix needs {by_paper} states for the paper's features (4), "
            f"and {by_limit} for their true limits.",
            (*self.notes, self._membership(units)),
        )

    def _membership(self, units: int) -> str:
        in_units = units % (chains.common_units(self.matrix, units) or units + 1) == 0
        for name in esm.SUBCLASSES:
            if in_units and np.array_equal(
                self.matrix > 0, chains.subclass_mask(name, self.states)
            ):
                return f"The matrix is {name}."
        return "The matrix is in no subclass with this D, so the guarantee does not cover it."


@dataclass(frozen=True, eq=False)
class GivenSequences:
    """Named sequences, with the statistic that numbers their states."""

    names: tuple[str, ...]
    groups: Groups
    statistic: OffsetShares
    notes: tuple[str, ...]

    discreteness = None

    @property
    def states(self) -> int:
        return self.statistic.transitions.states

    def needs(self, units: int, confidence: float) -> Table:
        """Tabulate each sequence's features (3), and the greatest length that one of them needs."""
        shares = np.full((len(self.groups), len(self.statistic.offsets)), np.nan)
        for members, rows in self.groups.stacks():
            shares[members] = self.statistic.reduce(rows)[:, 0]
        moved = ~np.isnan(shares[:, 0])
        found = _lengths(np.nan_to_num(shares), self.states, units, confidence)
        longest = {name: column.max(axis=1) for name, column in found.items()}
        observed = self.groups.keep_rows(self.groups.rows[:, 0] != GAP).sizes
        measured = {
            **{f"f_{k}": share for k, share in zip(self.statistic.offsets, shares.T, strict=True)},
            **longest,
            "long_enough": observed >= longest["needed_length"],
        }
        columns: dict[str, Sequence[Cell]] = {"group": self.names, "size": observed.tolist()}
        for name, values in measured.items():
            columns[name] = [
                v if ok else None for v, ok in zip(values.tolist(), moved, strict=True)
            ]
        return Table(
            columns, "The length that each sequence needs for its own features", self.notes
        )


def read_subject(
    matrix: Any, data: Any, states: int | None, names: Sequence[str], reading: Mapping[str, Any]
) -> GivenMatrix | GivenSequences:
    """Read whichever of ``matrix`` and ``data`` was given, and check it against ``states``."""
    if matrix is not None and data is not None:
        raise InputError("both a matrix and sequences were given. Give one of them.")
    layout = Layout(**reading)
    return (
        _matrix(matrix, states, layout) if data is None else _sequences(data, states, names, layout)
    )


def _matrix(source: Any, states: int | None, layout: Layout) -> GivenMatrix:
    notes: tuple[str, ...] = ()
    if is_list(source) and not hasattr(source, "columns"):
        rows = convert_at("matrix", source, Matrix)
    else:
        from grpcls.tables.matrix import read_matrix

        rows, notes = read_matrix(source, layout)
    with inside("matrix"):
        matrix = chains.as_stochastic(rows)
        chains.check_ergodic(matrix)
    if states not in (None, len(matrix)):
        raise InputError(f"the matrix has {len(matrix)} states, not {states}. Leave n out.", "n")
    return GivenMatrix(matrix, notes)


def _sequences(
    source: Any, states: int | None, names: Sequence[str], layout: Layout
) -> GivenSequences:
    from grpcls.tables.dataset import read_dataset

    dataset = read_dataset(source, layout, "classify", states=True)
    if not (dataset.is_sequence and isinstance(dataset.groups, Groups)):
        raise InputError(
            f"{dataset.source}: the table is not one column of states. Name the column with "
            "--sequence, or give a transition matrix with --matrix."
        )
    transitions = number_states(dataset.features[0].levels or (), states, names, "--states a,b,c")
    esm.check_states(transitions.states)
    guess = [] if states or names else [f"Took n = {transitions.states} from the highest state."]
    return GivenSequences(
        tuple(dataset.names),
        as_states(dataset.groups),
        OffsetShares(transitions, esm.working_set(transitions.states)),
        (*dataset.notes, *guess),
    )


def _lengths(shares: Array, states: int, units: int, confidence: float) -> dict[str, Array]:
    tolerance = esm.tolerance(states, units)
    return {name: form(shares, tolerance, confidence) for name, form in _FORMS.items()}
