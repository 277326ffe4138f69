"""A paper's claims, as ``configs/claims/PAPER.yaml`` states them (see docs/reproduction.md)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from grpcls.core.errors import InputError, unknown
from grpcls.core.settings import Parser, Positive, Range, build, convert, is_list
from grpcls.runner.bundled import CONFIGS, bundled_specs
from grpcls.runner.loader import read_document

PAPERS = ("ranks", "markov", "bayes", "homogeneity")
OMITTED = "~"
"""Marks a cell of a table that has no value."""


def _printed(given: Any) -> Any:
    """Check a number or nested lists of numbers, and keep each as typed, with its digits."""
    if is_list(given):
        return convert(given, tuple[Printed, ...])
    if given != OMITTED:
        convert(given, float)
    return str(given).strip()


Printed = Annotated[Any, Parser(_printed, "printed")]
Selection = Mapping[str, str | tuple[str, ...]]
Slack = Annotated[float, Range(least=0)]


@dataclass(frozen=True)
class Statement:
    """What a paper, or a reference, says of each selected row."""

    value: Printed = None
    least: Printed = None
    most: Printed = None
    equals: Mapping[str, str] | None = None
    below: Mapping[str, str] | None = None
    above: Mapping[str, str] | None = None
    trials: Annotated[int, Range(least=1)] | None = None
    se: Slack = 0.0
    times: Positive = 1.0
    within: Slack = 0.0
    relative: Slack = 0.0

    def __post_init__(self) -> None:
        if not any((self.value, self.least, self.most, self.equals, self.below, self.above)):
            raise InputError("this states nothing. Add value, least, most, equals, below or above.")


def _statement(given: Any) -> Statement:
    return build(Statement, given if isinstance(given, Mapping) else {"value": given})


def _published(given: Any) -> Statement | Literal["lost"]:
    return "lost" if given == "lost" else _statement(given)


@dataclass(frozen=True)
class Claim:
    """One statement about some rows of one spec's results."""

    claim: str
    config: str
    select: Selection = field(default_factory=dict)
    paper: Annotated[Statement | Literal["lost"] | None, Parser(_published, "statement")] = None
    reference: Annotated[Statement | None, Parser(_statement, "statement")] = None
    expect: Literal["agrees", "differs"] = "agrees"
    reason: str = ""

    def __post_init__(self) -> None:
        if self.paper is None and self.reference is None:
            raise InputError('this checks nothing. Add "paper" or "reference".')
        is_explained = isinstance(self.paper, Statement) and self.reference and self.reason
        if self.expect == "differs" and not is_explained:
            raise InputError('an erratum needs "paper", "reference" and "reason". Add them.')

    @property
    def expected(self) -> str:
        """The verdict that a right program reaches."""
        return self.expect if isinstance(self.paper, Statement) else self.paper or "added"


@dataclass(frozen=True)
class Paper:
    title: str
    claims: tuple[Claim, ...]
    source: str = ""

    def place_of(self, config: str) -> int:
        """Order specs as the claims first name them, and put the others last."""
        return [*(claim.config for claim in self.claims), config].index(config)


def configs_of(paper: str) -> dict[str, Path]:
    """Map the name of each of a paper's specs to its file."""
    return {name: path for name, path in bundled_specs().items() if name.startswith(f"{paper}-")}


def load_paper(name: str) -> Paper:
    """Read and check the claims of one of :data:`PAPERS`."""
    if name not in PAPERS:
        raise unknown("paper", name, PAPERS)
    document = read_document(CONFIGS / "claims" / f"{name}.yaml")
    configs = configs_of(name)
    with document.locating():
        paper = build(Paper, document.tree)
        for index, claim in enumerate(paper.claims):
            if claim.config not in configs:
                raise unknown("spec", claim.config, configs, "claims", index, "config")
    return paper
