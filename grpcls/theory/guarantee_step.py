"""One step of the recursion in :mod:`.guarantee`, laid out so that rows share their work."""

from collections.abc import Iterator
from itertools import pairwise

from grpcls.theory.esm import SUBCLASSES, Subclass, allowed

_ALL_RIVALS = 0b111
"""A set of rivals has one bit for each of the three other subclasses."""


class Step:
    """A list of slots that each hold a sum and a maximum.

    Slot 0 is zero. Next comes one slot for each ``v(R, i)``, with all three rivals first. Each
    later slot joins two earlier ones. Neighbouring rows allow nearly the same runs of columns, so
    sharing the joins makes a step linear in the number of states.
    """

    def __init__(self, subclass: Subclass, states: int) -> None:
        self._states = states
        self._spans: dict[tuple[int, int], int] = {}
        self.lefts: list[int] = []
        self.rights: list[int] = []
        self.rows: list[int] = []
        """For each ``v(R, i)``, the slot that joins all the values that it can move to."""
        self.entries: list[int] = []
        runs = [list(_runs(subclass, states, row)) for row in range(states)]
        moves = []
        for rivals in range(_ALL_RIVALS, 0, -1):
            for row in runs:
                self.entries.append(sum(len(run) for run, _ in row))
                moves.append([self._slots(run, rivals & by) for run, by in row if rivals & by])
        for span in sorted({span for row in moves for span in row}, key=len):
            self._join_span(span)
        for spans in moves:
            slot = 0
            for span in spans:
                slot = self._join(slot, self._spans[span.start, span.stop])
            self.rows.append(slot)

    def _slots(self, run: range, rivals: int) -> range:
        first = 1 + (_ALL_RIVALS - rivals) * self._states
        return range(first + run.start, first + run.stop)

    def _join(self, left: int, right: int) -> int:
        if not left:
            return right
        self.lefts.append(left)
        self.rights.append(right)
        return len(self.entries) + len(self.lefts)

    def _join_span(self, span: range) -> None:
        """Join a run of slots, by extending a run that is one shorter if there is one."""
        start, stop = span.start, span.stop
        if (start + 1, stop) in self._spans:
            slot = self._join(start, self._spans[start + 1, stop])
        elif (start, stop - 1) in self._spans:
            slot = self._join(self._spans[start, stop - 1], stop - 1)
        else:
            slot = 0
            for member in span:
                slot = self._join(slot, member)
        self._spans[start, stop] = slot


def _runs(subclass: Subclass, states: int, row: int) -> Iterator[tuple[range, int]]:
    """Cut a row's allowed columns into runs, each with the bit set of the rivals that allow it."""
    own = allowed(subclass, states, row)
    rivals = [allowed(name, states, row) for name in SUBCLASSES if name != subclass]
    edges = {edge for runs in (own, *rivals) for run in runs for edge in (run.start, run.stop)}
    for start, stop in pairwise(sorted(edges)):
        if any(start in run for run in own):
            bits = (1 << bit for bit, runs in enumerate(rivals) for run in runs if start in run)
            yield range(start, stop), sum(bits)
