"""Judging a claim by the results."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grpcls.core.errors import InputError
from grpcls.core.settings import convert
from grpcls.report.blocks import Box
from grpcls.report.estimates import estimate
from grpcls.report.text import shown
from grpcls.reproduction.claims import OMITTED, Claim, Statement
from grpcls.reproduction.ranges import Span, printed_span, span_of
from grpcls.reproduction.selection import Finder, Found


class Stated(NamedTuple):
    """What a statement allows one row to be, and how that reads."""

    span: Span
    words: Box


class Comparison(NamedTuple):
    """One of our rows beside what the paper and the reference state of it."""

    found: Found
    paper: Stated | None
    reference: Stated | None

    @property
    def meets_reference(self) -> bool:
        return self.reference is None or span_of(self.found.row).meets(self.reference.span)

    @property
    def differs(self) -> bool:
        """Ours misses the paper's value, or meets a reference that misses it."""
        if self.paper is None:
            return False
        if (
            self.reference
            and self.meets_reference
            and not self.reference.span.meets(self.paper.span)
        ):
            return True
        return not span_of(self.found.row).meets(self.paper.span)


class Finding(NamedTuple):
    """The verdict on a claim."""

    claim: Claim
    verdict: str
    comparisons: Sequence[Comparison] = ()
    problem: str = ""
    """What is unexpected, if anything."""

    @property
    def example(self) -> Comparison | None:
        """The comparison that says most: a faulty one, else one that differs, else the first."""
        ranked = sorted(self.comparisons, key=lambda c: (c.meets_reference, not c.differs))
        return ranked[0] if ranked else None


def judge(claim: Claim, finder: Finder) -> Finding:
    """Compare every row that a claim selects, and reach a verdict."""
    try:
        comparisons = list(_comparisons(claim, finder))
    except InputError as error:
        return Finding(claim, "unchecked", problem=str(error))
    if not comparisons:
        return Finding(claim, "unchecked", problem="no selected row has a value to compare with.")
    verdict = claim.expected
    if isinstance(claim.paper, Statement):
        verdict = "differs" if any(each.differs for each in comparisons) else "agrees"
    finding = Finding(claim, verdict, comparisons)
    return finding._replace(problem=_problem(finding))


def _problem(finding: Finding) -> str:
    example = finding.example
    assert example is not None
    ours = f"at {example.found.where}, ours is {estimate(example.found.row)}"
    if example.reference and not example.meets_reference:
        return f"{ours} and the reference is {example.reference.words}."
    if example.paper and finding.verdict != finding.claim.expected:
        return f"it {finding.verdict}: {ours} and the paper has {example.paper.words}."
    return ""


def _comparisons(claim: Claim, finder: Finder) -> Iterator[Comparison]:
    shape = [len(given) for given in claim.select.values() if not isinstance(given, str)]
    statements = [
        each if isinstance(each, Statement) else None for each in (claim.paper, claim.reference)
    ]
    selected = finder.select(claim.select)
    for statement in filter(None, statements):
        _check_tables(statement, shape, selected)
    for found in selected:
        paper, reference = (_stated(each, found, finder) if each else None for each in statements)
        if paper or reference or not any(statements):
            yield Comparison(found, paper, reference)


def _check_tables(statement: Statement, shape: Sequence[int], selected: Sequence[Found]) -> None:
    """Refuse a table of the wrong shape, or one with a number that no row answers."""
    answered = {found.position for found in selected}

    def check(table: Any, index: tuple[int, ...]) -> None:
        if isinstance(table, tuple) and len(index) < len(shape) and len(table) == shape[len(index)]:
            for at, inner in enumerate(table):
                check(inner, (*index, at))
        elif isinstance(table, tuple) or len(index) < len(shape):
            raise InputError(
                f"the values must be nested as the lists of select are: {list(shape)}."
            )
        elif table != OMITTED and index not in answered:
            raise InputError(f"no row answers the value {table}. Write {OMITTED} in its place.")

    for table in (statement.value, statement.least, statement.most):
        if isinstance(table, tuple):
            check(table, ())


def _stated(statement: Statement, found: Found, finder: Finder) -> Stated | None:
    """Return the range that meets all parts of a statement, or None if it skips this row."""
    parts = [*_numbers(statement, found), *_relations(statement, found, finder)]
    if not parts:
        return None
    spans, words = zip(*parts, strict=True)
    span = Span(max(each.low for each in spans), min(each.high for each in spans))
    if any(math.isnan(end) for each in spans for end in each):
        span = Span(math.nan, math.nan)
    details = [each.detail for each in words]
    details += [f"within {statement.within:g}"] * bool(statement.within)
    details += [f"within {100 * statement.relative:g}%"] * bool(statement.relative)
    box = Box(", ".join(each.text for each in words), ", ".join(filter(None, details)))
    return Stated(span.widened(statement.within, statement.relative), box)


def _numbers(statement: Statement, found: Found) -> Iterator[Stated]:
    value, least, most = (
        _cell(table, found.position) for table in (statement.value, statement.least, statement.most)
    )
    if value:
        trials, se = statement.trials, statement.se
        error = f"in {trials:,} trials" if trials else f"s.e. {se:g}" if se else ""
        yield Stated(printed_span(value, trials, se), Box(value, error))
    if least or most:
        low = convert(least, float) if least else -math.inf
        high = convert(most, float) if most else math.inf
        words = f"{least} to {most}" if least and most else f"≥ {least}" if least else f"≤ {most}"
        yield Stated(Span(low, high), Box(words))


def _relations(statement: Statement, found: Found, finder: Finder) -> Iterator[Stated]:
    times = statement.times
    for sign, changes in (("=", statement.equals), ("≤", statement.below), ("≥", statement.above)):
        if changes is None or (other := finder.other(found, changes)) is None:
            continue
        low, high = (times * end for end in span_of(other.row))
        span = Span(-math.inf if sign == "≤" else low, math.inf if sign == "≥" else high)
        factor = f"{times:g} × " if times != 1 else ""
        words = Box(f"{sign} {factor}{shown(other.row.value, 4)}", _named(changes, other))
        yield Stated(span, words)


def _named(changes: Mapping[str, str], other: Found) -> str:
    """Say which row a row is compared with."""
    swept = {each.name: other.key[each.place] for each in other.view.variables}
    names = (
        f"{name} = {shown(swept[name])}" if name in swept else text
        for name, text in changes.items()
    )
    return f"({', '.join(names)})"


def _cell(table: Any, index: Sequence[int]) -> str | None:
    for at in index if isinstance(table, tuple) else ():
        table = table[at]
    return None if table in (None, OMITTED) else str(table)
