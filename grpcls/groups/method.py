"""A way to classify, as the user names it: ``auto`` or one rule, with options and priors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from grpcls.core.dataset import Feature
from grpcls.core.entries import name_of
from grpcls.core.errors import InputError, inside, unknown
from grpcls.core.protocols import Rule, Traits, traits_of
from grpcls.core.ragged import Groups, Summaries
from grpcls.core.settings import Probability, convert_at
from grpcls.groups.columns import line_up
from grpcls.groups.single import SingleRule
from grpcls.groups.training import Priors, Training
from grpcls.groups.verdicts import Classifier, Verdicts
from grpcls.rules import RULES, build_rule

AUTO = "auto"


@dataclass(frozen=True, eq=False)
class Method:
    """A rule's name, class or object, checked together with its options as soon as it is made."""

    rule: Any = AUTO
    options: Mapping[str, Any] = field(default_factory=dict)
    priors: Priors = None

    def __post_init__(self) -> None:
        if not self.traits.likelihood and self.priors is not None:
            raise InputError(f"{self.name} takes no priors. Remove --priors, or use auto.")

    @property
    def name(self) -> str:
        return name_of(self.rule)

    @property
    def traits(self) -> Traits:
        return Traits(likelihood=True) if self._built is None else traits_of(self._built)

    @property
    def reads_states(self) -> bool:
        return self.traits.reads == "states"

    def checked_threshold(self, min_probability: object) -> float:
        """Return the probability below which a group is ``unsure``, or refuse it."""
        threshold: float = convert_at("--min-probability", min_probability, Probability)
        if threshold and not self.traits.likelihood:
            message = f"{self.name} gives no probabilities. Remove it, or use auto."
            raise InputError(message, "--min-probability")
        return threshold

    def train(self, training: Training) -> Classifier:
        if self._built is None:
            from grpcls.groups.auto.classifier import Auto

            return Auto.train(training, self.priors)
        return SingleRule.train(self._built, training, self.priors)

    @cached_property
    def _built(self) -> Rule | None:
        if self.rule == AUTO:
            if self.options:
                raise InputError("auto takes no options. Remove them, or name a rule with --rule.")
            return None
        if isinstance(self.rule, str) and RULES.find(self.rule) is None:
            raise unknown("rule", self.rule, [AUTO, *RULES.homes])
        with inside(self.name):
            return build_rule(self.rule, self.options)


def judge(
    classifier: Classifier, groups: Groups | Summaries, features: Sequence[Feature]
) -> Verdicts:
    """Classify groups whose columns are ``features``, in any order and with any levels."""
    groups, notes = line_up(groups, features, classifier.features)
    verdicts = classifier.judge(groups)
    return replace(verdicts, notes=(*classifier.notes, *notes, *verdicts.notes))
