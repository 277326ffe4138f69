"""Which formula gives the error of which rule under which distributions.

Each module here has a function ``formulas(rule, problem)``. It receives the adapted rule, and
yields nothing unless every condition of a formula holds.
"""

from collections.abc import Iterator
from importlib import import_module

from grpcls.core.protocols import Problem, Rule, is_built_in
from grpcls.formulas.formula import Formula

FAMILIES = ("ranks", "normal", "optimal")


def formulas_for(rule: Rule, problem: Problem) -> Iterator[Formula]:
    """Yield every formula that applies to ``rule`` in ``problem``."""
    if not is_built_in(rule):
        return
    for family in FAMILIES:
        yield from import_module(f"{__name__}.{family}").formulas(rule, problem)
