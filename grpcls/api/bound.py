"""How long a sequence must be to name the subclass of its Markov chain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from grpcls.core.errors import InputError
from grpcls.core.settings import Level, convert_at
from grpcls.core.table import Table
from grpcls.theory import esm
from grpcls.theory.guarantee import guaranteed_lengths


@dataclass(frozen=True)
class Bound:
    """The lengths, in states, for one number of states, discreteness and confidence."""

    states: int
    discreteness: Fraction
    confidence: float
    paper_length: int
    """Formula (15). It would put each feature of the working set within ``tolerance`` of its
    probability if transitions were independent, which they are not."""
    guaranteed_length: int
    """Enough for ``markov-subclass`` to be right, whatever the matrix and the first state."""
    tolerance: float
    working_set: tuple[int, ...]
    """The offsets ``k = i - j`` of the features that tell the subclasses apart."""
    guaranteed_by_subclass: Mapping[str, int]
    needs: Table | None = field(default=None, repr=False)
    """What the given matrix, or each given sequence, needs."""

    @property
    def ranges(self) -> Table:
        """The least and greatest value of each feature in each subclass: the paper's table 2."""
        rows = [
            (name, offset, least, most)
            for name in esm.SUBCLASSES
            for offset, (least, most) in esm.feature_ranges(name, self.states, self._units).items()
        ]
        return Table.from_rows(("subclass", "k", "least", "most"), rows)

    @property
    def margins(self) -> Table:
        """Each feature that separates two subclasses, with its margin: tables 3-5."""
        scale = self.states * self._units
        rows = [
            (esm.SUBCLASSES.index(one) + 1, one, rival, offset, margin / scale)
            for (one, rival), margins in esm.margins(self.states).items()
            for offset, margin in margins.items()
        ]
        return Table.from_rows(("stage", "subclass", "rival", "k", "margin"), rows)

    @property
    def _units(self) -> int:
        return self.discreteness.denominator


def bound(
    states: int | str | None = None,
    discreteness: float | Fraction | str | None = None,
    confidence: float | str = 0.95,
    *,
    matrix: Any = None,
    data: Any = None,
    state_names: Sequence[str] = (),
    **reading: Any,
) -> Bound:
    """Return the lengths of sequence that tell the four subclasses of Markov chains apart.

    Parameters
    ----------
    states
        ``n``, at least 3. A matrix or data can stand in for it.
    discreteness
        ``D``: every positive entry of a matrix is a multiple of it. A matrix can stand in for it.
    confidence
        The probability that each length promises.
    matrix
        A transition matrix, as rows of numbers or a path. ``needs`` then has the length that each
        of its features needs by (5), and by the exact binomial form (7), (16).
    data
        A table of state sequences, as a path or a data frame. ``needs`` then has those lengths for
        each sequence.
    state_names
        The states of ``data`` in order, if they are not ``0 .. n - 1``.
    **reading
        The fields of :class:`grpcls.tables.layout.Layout`.

    Examples
    --------
    >>> found = bound(5, 0.05)
    >>> found.paper_length, found.guaranteed_length
    (602, 397)
    """
    count: int | None = convert_at("n", states, int | None)
    step: Fraction | None = convert_at("D", discreteness, Fraction | None)
    level: float = convert_at("confidence", confidence, Level)
    if count is not None:
        esm.check_states(count)

    subject = None
    if matrix is not None or data is not None:
        from grpcls.api.bound_subjects import read_subject

        subject = read_subject(matrix, data, count, state_names, reading)
        count, step = subject.states, subject.discreteness if step is None else step
    if count is None:
        raise InputError("the number of states is missing. Give it, as in --n 5.")
    if step is None:
        raise InputError("the discreteness is missing. Give it, as in --D 0.05.")

    units = esm.count_units(count, step)
    guaranteed = guaranteed_lengths(count, units, level)
    return Bound(
        count,
        Fraction(1, units),
        level,
        esm.paper_length(count, units, level),
        max(guaranteed.values()),
        esm.tolerance(count, units),
        esm.working_set(count),
        guaranteed,
        subject.needs(units, level) if subject else None,
    )
