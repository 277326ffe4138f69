"""How often each rule names the wrong class: by simulation, and by formula where one applies."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Annotated

from grpcls.core.entries import Entry, check_names, parse_entry
from grpcls.core.errors import InputError, TooSmallError, inside, unknown
from grpcls.core.limits import MAX_TRIAL_NUMBERS
from grpcls.core.protocols import Problem, Rule, adapted, traits_of
from grpcls.core.results import Row
from grpcls.core.settings import Parser
from grpcls.formulas import formulas_for
from grpcls.rules import build_rule
from grpcls.studies.design import Design, Size
from grpcls.studies.protocols import Skipped, Total
from grpcls.studies.tallies import Difference, Mistakes
from grpcls.studies.trials import Draws, Trials

AnyRule = Annotated[Entry[Rule], Parser(partial(parse_entry, key="rule", make=build_rule), "rule")]


@dataclass(frozen=True, kw_only=True)
class Formulas(Design):
    """``study: formula``: the errors that formulas give, with no simulation."""

    rules: tuple[AnyRule, ...]

    @cached_property
    def adapted_rules(self) -> dict[str, Rule | Skipped]:
        """Each rule as it applies to this cell."""
        check_names(self.rules, "rules")
        problem = self.problem
        found: dict[str, Rule | Skipped] = {}
        for index, (name, rule) in enumerate(self.rules):
            try:
                with inside("rules", index):
                    found[name] = _suited(name, rule, problem)
            except TooSmallError as error:
                found[name] = Skipped(name, error.message)
        return found

    def experiments(self) -> Sequence[Trials | Skipped]:
        lacking = "no formula holds for these classes and sizes. Use study: errors to simulate it."
        return [
            rule if isinstance(rule, Skipped) else Skipped(name, lacking)
            for name, rule in self.adapted_rules.items()
            if not self.formula_rows[name]
        ]

    @cached_property
    def formula_rows(self) -> dict[str, list[Row]]:
        return {
            name: []
            if isinstance(rule, Skipped)
            else [Row(name, *formula) for formula in formulas_for(rule, self.problem)]
            for name, rule in self.adapted_rules.items()
        }

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        for rows in self.formula_rows.values():
            yield from rows


@dataclass(frozen=True, kw_only=True)
class Errors(Formulas):
    """``study: errors``: each trial draws new training data and groups of every class."""

    test_groups: Size = 1
    compare: tuple[tuple[str, str], ...] | None = None

    def experiments(self) -> Sequence[Trials | Skipped]:
        skipped = [rule for rule in self.adapted_rules.values() if isinstance(rule, Skipped)]
        return [*self._trials, *skipped]

    def rows(self, totals: Mapping[str, Total]) -> Iterator[Row]:
        measures = {name: m for trials in self._trials for name, m in trials.measures.items()}
        for name in dict.fromkeys([*self.adapted_rules, *measures]):
            if name in totals:
                yield from measures[name].rows(name, totals[name], self.problem)
            yield from self.formula_rows.get(name, ())

    @cached_property
    def _trials(self) -> list[Trials]:
        """One experiment for the rules that need rows, and one per statistic drawn directly."""
        problem = self.problem
        assert problem.truth is not None
        rows = Draws(problem.truth, len(problem.features), self.test_groups)
        streams: list[tuple[Draws, dict[str, Mistakes]]] = []
        for name, rule in self.adapted_rules.items():
            if isinstance(rule, Skipped):
                continue
            direct = replace(rows, direct=rule.statistic)
            draws = direct if direct.samplers() else rows
            if draws.cost.width > MAX_TRIAL_NUMBERS:
                raise InputError(
                    f'one trial of "{name}" would hold {draws.cost.width:,} numbers, and the limit '
                    f"is {MAX_TRIAL_NUMBERS:,}. Use smaller sizes.",
                    "group_size"
                    if self.group_size > max(problem.train_rows, default=0)
                    else "train_size",
                )
            if all(draws.direct != known.direct for known, _ in streams):
                streams.append((draws, {}))
            members = next(members for known, members in streams if known.direct == draws.direct)
            members[name] = Mistakes(rule, problem.priors, self.test_groups)
        self._check_pairs([members for _, members in streams])
        return [
            Trials(draws, {**members, **self._differences(members)}, problem.priors)
            for draws, members in streams
        ]

    def _differences(self, members: Mapping[str, Mistakes]) -> dict[str, Difference]:
        """Pair the rules as ``compare`` says; by default, each with the first on its draws."""
        first, *others = members
        pairs = [(other, first) for other in others] if self.compare is None else self.compare
        return {
            f"{one} - {other}": Difference(members[one], members[other])
            for one, other in pairs
            if one in members and other in members
        }

    def _check_pairs(self, streams: Sequence[Mapping[str, Mistakes]]) -> None:
        for index, pair in enumerate(self.compare or ()):
            with inside("compare", index):
                for name in pair:
                    if name not in self.adapted_rules:
                        raise unknown("rule", name, self.adapted_rules)
                if sum(not members.keys().isdisjoint(pair) for members in streams) > 1:
                    raise InputError(
                        "these rules run on different draws, since one draws its summaries "
                        "directly. Remove the pair."
                    )


def _suited(name: str, rule: Rule, problem: Problem) -> Rule:
    """Adapt a rule to the problem, and refuse one that cannot read its data."""
    given = "states" if problem.alphabet else "numbers"
    if traits_of(rule).reads == "states" != given:
        raise InputError(
            f'"{name}" reads state sequences, and the classes give numbers. Remove it.'
        )
    rule = adapted(rule, problem)
    if traits_of(rule).reads != given:
        raise InputError(f'"{name}" reads numbers, and the classes give states. Use a Markov rule.')
    if traits_of(rule).trains and not problem.train_rows:
        raise InputError(f'"{name}" learns from training data. Add train_size to the spec.')
    return rule
