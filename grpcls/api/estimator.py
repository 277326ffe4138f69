"""Group classification as a scikit-learn estimator."""

# ruff: noqa: N803 - scikit-learn calls the data X

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from grpcls.api.estimator_input import Grouped, one_per_row, read_grouped
from grpcls.core.arrays import Array
from grpcls.core.errors import InputError, listed
from grpcls.core.table import Table
from grpcls.groups.method import AUTO, Method, judge
from grpcls.groups.training import Priors, Training
from grpcls.groups.verdicts import Verdicts

_HOW = (
    "Pass groups=, or keep the ids in X and set group_column=, which also works where "
    "scikit-learn does not hand groups on, as in GridSearchCV and cross_val_predict."
)


class GroupClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classify groups of rows that are known to share a class.

    Each row's group comes from ``groups=`` or from the column ``group_column`` of ``X``. Groups are
    never dropped in silence: ``fit`` without them warns, and once they have been given, every
    later call needs them. Rows of a group are in time order, and need not be adjacent.

    Parameters
    ----------
    rule : str, class or rule object, default "auto"
    options : mapping, optional
        The rule's options, such as ``{"covariance": "common"}``.
    priors : "equal", mapping or list, optional
        By default, the classes' shares of the training groups.
    group_column : str or int, optional
        The name or position of the column of ``X`` that holds group ids. It is not a feature.
    min_probability : float, default 0
        :meth:`predict_groups` flags a group as ``unsure`` below this.

    Attributes
    ----------
    classes_ : ndarray
    notes_ : tuple of str
        What the rule used, left out and assumed.

    Examples
    --------
    >>> model = GroupClassifier("normal-bayes").fit(
    ...     [[0.0], [1.0], [2.0], [7.0], [8.0], [9.0]], list("aaabbb"), groups=[1, 1, 1, 2, 2, 2]
    ... )
    >>> model.predict_groups([[1.5], [8.5], [0.5]], groups=["x", "y", "x"])["predicted"]
    ['a', 'b']
    """

    # With metadata routing on, groups come to every method unasked.
    __metadata_request__fit: ClassVar = {"groups": True}
    __metadata_request__predict: ClassVar = {"groups": True}
    __metadata_request__predict_proba: ClassVar = {"groups": True}
    __metadata_request__score: ClassVar = {"groups": True}

    def __init__(
        self,
        rule: Any = AUTO,
        options: Mapping[str, Any] | None = None,
        priors: Priors = None,
        group_column: str | int | None = None,
        min_probability: float = 0.0,
    ) -> None:
        self.rule = rule
        self.options = options
        self.priors = priors
        self.group_column = group_column
        self.min_probability = min_probability

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from rows ``X``, each with its group's class ``y``."""
        method = self._method()
        method.checked_threshold(self.min_probability)
        if y is None:
            raise InputError("GroupClassifier requires y to be passed, but the target y is None.")
        data = read_grouped(self, X, groups, states=method.reads_states)
        labels = _labels(data, y)
        self.classes_, targets = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has only one class. Add groups of another.")
        if not data.has_ids:
            message = f"No groups were given, so each row is a group of its own. {_HOW}"
            warnings.warn(message, UserWarning, stacklevel=2)
        names = tuple(map(str, self.classes_))
        if not method.traits.trains and set(names) != set(method.traits.labels):
            raise InputError(f"{method.name} names {listed(method.traits.labels)}. Use those as y.")
        self.classifier_ = method.train(Training("X", names, data.features, data.groups, targets))
        self.features_, self.has_groups_ = data.features, data.has_ids
        self.notes_ = self.classifier_.notes
        return self

    def predict_groups(self, X: Any, groups: Any = None) -> Table:
        """Return one row per group, in order of appearance, as :func:`grpcls.classify` does."""
        data, verdicts = self._judge(X, groups)
        table = verdicts.table(data.ids, data.groups.sizes, self.min_probability)
        labels = dict(zip(verdicts.classes, self.classes_.tolist(), strict=True))
        predicted = [labels.get(name) for name in table["predicted"]]
        return replace(table, columns={**table.columns, "predicted": predicted})

    def predict(self, X: Any, groups: Any = None) -> Array:
        """Return the class of each row's group. In a tie it is the first of the best."""
        data, verdicts = self._judge(X, groups)
        return self._classes(data, verdicts)[data.owners]

    @available_if(lambda self: self._gives_probabilities())  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any, groups: Any = None) -> Array:
        """Return the probabilities ``(rows, classes)`` of each row's group."""
        data, verdicts = self._judge(X, groups)
        return self._answered(data, verdicts).probabilities[data.owners]

    def score(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> float:
        """Return the share of groups, not of rows, that get their own class.

        A group's weight is the mean of its rows' ``sample_weight``.
        """
        data, verdicts = self._judge(X, groups)
        weights = np.bincount(data.owners, sample_weight) / data.groups.sizes
        return float(np.average(self._classes(data, verdicts) == _labels(data, y), weights=weights))

    def _method(self) -> Method:
        return Method(self.rule, self.options or {}, self.priors)

    def _gives_probabilities(self) -> bool:
        return self._method().traits.likelihood

    def _judge(self, X: Any, groups: Any) -> tuple[Grouped, Verdicts]:
        check_is_fitted(self, "classifier_")
        if self.has_groups_ and groups is None and self.group_column is None:
            raise InputError(f"fit had groups, and this call has none. {_HOW}")
        data = read_grouped(self, X, groups, like=self.features_)
        verdicts = judge(self.classifier_, data.groups, data.features)
        classes = tuple(map(str, self.classes_))
        order = [verdicts.classes.index(name) for name in classes]
        return data, replace(verdicts, classes=classes, scores=verdicts.scores[:, order])

    def _answered(self, data: Grouped, verdicts: Verdicts) -> Verdicts:
        """Give a group with no data the priors, and refuse any other that has no answer."""
        if verdicts.probabilistic:
            priors = np.log(self.classifier_.priors)
            scores = np.where(verdicts.empty[:, None], priors, verdicts.scores)
            verdicts = replace(verdicts, scores=scores)
        if len(failed := data.ids[~verdicts.best.any(axis=1)]):
            raise InputError(
                f"the rule has no answer for the groups {listed(failed)}. "
                "Use predict_groups, which flags them, or the rule auto."
            )
        return verdicts

    def _classes(self, data: Grouped, verdicts: Verdicts) -> Array:
        return np.asarray(self.classes_[self._answered(data, verdicts).best.argmax(axis=1)])


def _labels(data: Grouped, y: Any) -> Array:
    """Return the class of each group."""
    y = one_per_row(y, "class", warn=True)
    check_consistent_length(data.owners, y)
    assert_all_finite(y, input_name="y")
    check_classification_targets(y[:1] if y.dtype.kind in "OU" else y)  # sorting text is slow
    labels = np.empty_like(y, shape=len(data.ids))
    labels[data.owners] = y
    if len(mixed := np.unique(data.owners[labels[data.owners] != y])):
        raise InputError(
            f"y differs within the groups {listed(data.ids[mixed])}. Give all rows of a group one "
            "class, or make the ids distinct."
        )
    return np.asarray(labels)
