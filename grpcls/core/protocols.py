"""What a statistic, a rule and a distribution are, and what else each may offer.

A rule never sees a file or a trial loop. It maps summaries with any leading axes to scores, so
one implementation serves a user's file and a million simulated trials.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar, runtime_checkable

from grpcls.core.arrays import Array
from grpcls.core.ragged import Groups

if TYPE_CHECKING:
    from numpy.random import Generator

Summary = TypeVar("Summary")


class Statistic(Protocol[Summary]):
    """A way to summarise observations. Rules with equal statistics share the computation."""

    def reduce(self, rows: Array, /) -> Summary:
        """Summarise groups of one size, ``(..., size, dim)``, whose rows are in time order."""

    def pool(self, stacks: Sequence[Summary], /) -> Summary:
        """Merge a class's training groups into one summary.

        Each stack summarises groups of one size along its first axis, which pooling removes.
        """


@runtime_checkable
class Relative(Protocol):
    """A statistic whose rules see a group only through its relation to the training data."""

    def relate(self, train: Sequence[Any], group: Any, /) -> Any:
        """Return what :meth:`Rule.score` receives in place of the group's own summary."""


class Distribution(Protocol):
    """A law of groups. The fields of the dataclass that implements it are its spec keys."""

    def sample(self, rng: "Generator", trials: int, size: int, /) -> Array:
        """Draw ``(trials, size, dim)`` observations into a new array."""


@runtime_checkable
class HasDensity(Protocol):
    """A distribution that the ``optimal`` rule can use."""

    def log_density(self, rows: Array, /) -> Array:
        """Return the joint log density ``(...)`` of whole groups ``(..., size, dim)``."""


@runtime_checkable
class HasSufficient(Protocol):
    """A distribution whose density depends on a group only through a summary."""

    @property
    def sufficient(self) -> Statistic[Any]: ...

    def log_likelihood(self, summary: Any, /) -> Array:
        """Return the log density ``(...)``, up to a term that all with this statistic share."""


@runtime_checkable
class Continuous(Protocol):
    """A distribution of real numbers. The methods describe one observation's first coordinate."""

    @property
    def independent(self) -> bool:
        """Whether the rows of a group are independent."""

    def cdf(self, x: Array, /) -> Array: ...

    def quantile(self, p: Array, /) -> Array: ...


@runtime_checkable
class HasVariance(Protocol):
    """A distribution that knows the mean and variance of an observation's first coordinate."""

    def mean_and_variance(self) -> tuple[float, float]: ...


@runtime_checkable
class HasStates(Protocol):
    """A distribution of sequences of the states ``0 .. state_count - 1``."""

    @property
    def state_count(self) -> int: ...


class Shortcut(NamedTuple):
    """A way to draw summaries without their rows."""

    draw: Callable[["Generator", tuple[int, ...]], Any]
    """Draws summaries with the given leading axes."""
    width: int
    """Numbers held in memory for one summary."""
    steps: int = 0
    """Further work for one summary, in units of one normal draw."""


@runtime_checkable
class HasShortcuts(Protocol):
    """A distribution that draws some statistics directly, with exactly their law."""

    def shortcut(self, statistic: Statistic[Any], size: int, /) -> Shortcut | None: ...


@dataclass(frozen=True)
class Truth:
    """What a spec knows and a file does not. Tuples have one entry per class."""

    train: tuple[Distribution, ...]
    groups: tuple[Distribution, ...]
    """The same as ``train``, unless contamination spares the training data."""
    group_size: int
    train_sizes: tuple[int, ...] = ()
    """Observations in each training group; empty if the spec draws no training data."""
    train_groups: int = 1


@dataclass(frozen=True)
class Problem:
    """The task that a rule is about to be used for. It has ``truth`` or ``training``."""

    classes: tuple[str, ...]
    features: tuple[str, ...]
    priors: tuple[float, ...]
    alphabet: tuple[str, ...] = ()
    """The name of each state code; empty for numeric data."""
    train_rows: tuple[int, ...] = ()
    """Training observations per class; empty if there are none."""
    truth: Truth | None = None
    training: tuple[Groups, ...] = ()
    """Each class's training groups, when they come from a file of rows."""
    table_rows: int = 0
    """Observations in that file, with a label or without."""


class Rule(Protocol):
    """A classifier of groups. The fields of the dataclass that implements it are its options.

    A rule may also have ``traits``, a :class:`Traits`, and follow the protocols below.
    """

    @property
    def statistic(self) -> Statistic[Any]: ...

    def fit(self, train: Sequence[Any], /) -> Any:
        """Learn a model from one pooled summary per class; none if the rule does not train."""

    def score(self, model: Any, group: Any, /) -> Array:
        """Return ``(..., classes)``: larger wins, -inf rules a class out, NaN is a failure."""


@dataclass(frozen=True)
class Traits:
    """How the code around a rule must treat it."""

    likelihood: bool = False
    """Its scores are log densities, so they take priors and give probabilities."""
    reads: Literal["numbers", "states"] = "numbers"
    trains: bool = True
    takes_gaps: bool = False
    """It accepts NaN for a missing number. Other rules get only the complete rows."""
    takes_padding: bool = False
    """It ignores missing rows at a group's end, so groups of near sizes are scored in one step.

    Summaries of such a stack have an array for their ``size``. Only built-in rules are padded.
    """
    labels: tuple[str, ...] = ()
    """The classes that it names by itself, when a file gives it no training data."""
    fallback: Rule | None = None
    """A rule with the same statistic that decides when every class scores -inf."""


_DEFAULT_TRAITS = Traits()


@runtime_checkable
class Adapts(Protocol):
    """A rule that settles its open options, or refuses, once it knows the problem."""

    def adapt(self, problem: Problem, /) -> Rule:
        """Return the rule to use, or raise ``InputError`` (``TooSmallError`` for sizes)."""


@runtime_checkable
class ChecksTraining(Protocol):
    """A rule that can say why a file's training data will not do."""

    def check(self, train: Sequence[Any], problem: Problem, /) -> None:
        """Raise ``InputError`` naming the class, the columns and the cure."""


@runtime_checkable
class ChecksModel(Protocol):
    """A rule whose fit can fail on training data that looked sound."""

    def check_model(self, model: Any, problem: Problem, /) -> None:
        """Raise ``InputError`` naming the class and the cure."""


@runtime_checkable
class Explains(Protocol):
    """A rule with something to tell the user about the model it learned from a file."""

    def explain(self, model: Any, problem: Problem, /) -> Sequence[str]: ...


def traits_of(rule: object) -> Traits:
    """Return a rule's traits, or the defaults if it states none."""
    return getattr(rule, "traits", _DEFAULT_TRAITS)


def is_built_in(item: object) -> bool:
    """Tell ours from a user's object. A user's subclass may break what its base class promises."""
    return type(item).__module__.startswith("grpcls.")


def pooling_of(statistic: Statistic[Any]) -> Literal["rows", "padded", "by size"]:
    """Say how a file's groups of many sizes are best pooled, by the statistic's ``pooling``.

    ``rows`` means that the result is the summary of all the rows as one group, and ``padded`` that
    ``pool`` takes the summaries of padded stacks.
    """
    return getattr(statistic, "pooling", "by size") if is_built_in(statistic) else "by size"


def adapted(rule: Rule, problem: Problem) -> Rule:
    """Return the rule as it applies to ``problem``."""
    return rule.adapt(problem) if isinstance(rule, Adapts) else rule
