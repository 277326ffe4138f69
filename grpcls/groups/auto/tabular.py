"""Members that classify a group by one row of numbers that describes it."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn import config_context
from sklearn.tree import ExtraTreeClassifier

from grpcls.core.arrays import Array
from grpcls.core.linalg import squared_length
from grpcls.groups.auto.members import Sample
from grpcls.groups.sampling import fair_sample

MOST_KERNEL_GROUPS = 1200
KERNEL_RIDGE = 0.1
KERNEL_BLOCK = 256
"""Groups scored at once, whose kernel stays in the processor's cache."""
MOST_FOREST_GROUPS = 3000
FOREST_WORK = 50_000
"""Groups times the columns tried at a split: a wide table gets fewer groups."""
TREES, DEPTH = 32, 20
FARTHEST = 6.0
"""Deviations at which a summary is cut off, so that one wild value cannot decide alone."""


class Learned(Protocol):
    def scores(self, table: Array, /) -> Array: ...


Learner = Callable[[Array, Array], Learned]


class Standardised:
    """A learner that sees its table with each column standardised over the training groups."""

    def __init__(self, learner: Learner, table: Array, targets: Array) -> None:
        sd = table.std(axis=0)
        self.mean, self.sd = table.mean(axis=0), np.where(sd > 1e-6, sd, np.inf)
        self.learned = learner(self._standard(table), targets)

    def scores(self, table: Array) -> Array:
        return self.learned.scores(self._standard(table))

    def _standard(self, table: Array) -> Array:
        return np.asarray(np.clip((table - self.mean) / self.sd, -FARTHEST, FARTHEST))


class OnTables:
    """A learner applied to some of a sample's tables."""

    def __init__(
        self, learner: Learner, names: Sequence[str], sample: Sample, targets: Array
    ) -> None:
        self.names = names
        self.learned = Standardised(learner, sample.joined(names), targets)

    def scores(self, sample: Sample) -> Array:
        return self.learned.scores(sample.joined(self.names))


class Discriminant:
    """Linear discriminant analysis with Ledoit-Wolf shrinkage.

    It works through the singular vectors of the residuals, so unlike scikit-learn's it never forms
    a covariance of thousands of summaries.
    """

    def __init__(self, table: Array, targets: Array) -> None:
        means, variances = _class_means(table, targets)
        sd = np.sqrt(variances)
        residuals = (table - means[targets]) / sd
        count, width = residuals.shape
        _, singular, axes = np.linalg.svd(residuals, full_matrices=False)
        values = singular**2 / count
        level = values.sum() / width
        noise = (np.mean(squared_length(residuals) ** 2) - values @ values) / count
        shrinkage = np.clip(noise / max(values @ values - width * level**2, 1e-12), 0.01, 1)
        ridge = shrinkage * level + 1e-3
        kept = (1 - shrinkage) * values / ((1 - shrinkage) * values + ridge)
        self.sd, self.axes = sd * np.sqrt(ridge), axes
        self.squeezes = 1 - np.sqrt(1 - kept)
        self.centres = self._whitened(means)

    def scores(self, table: Array) -> Array:
        """The cube root makes squared distances nearly normal, and tames those of outliers."""
        return -np.cbrt(squared_distances(self._whitened(table), self.centres))

    def _whitened(self, table: Array) -> Array:
        scaled = table / self.sd
        return np.asarray(scaled - (scaled @ self.axes.T * self.squeezes) @ self.axes)


class BestSummaries:
    """Nearest class mean on the few summaries that tell the classes apart.

    Each is weighted by the square root of its Bayes factor against equal means (Zellner's prior).
    """

    def __init__(self, table: Array, targets: Array) -> None:
        means, variances = _class_means(table, targets)
        counts = np.bincount(targets)
        between = counts @ (means - table.mean(axis=0)) ** 2
        explained = between / (between + variances * (len(table) - len(counts)))
        trust = len(table) / (len(table) + len(counts))
        log_factors = -(len(table) - 1) / 2 * np.log1p(-trust * explained)
        weights = np.exp((log_factors - log_factors.max()) / 2)
        self.slopes = means * weights / (variances * weights.sum())
        self.intercepts = -(means * self.slopes).sum(axis=1) / 2

    def scores(self, table: Array) -> Array:
        return np.asarray(table @ self.slopes.T + self.intercepts)


class Kernel:
    """Kernel ridge regression on the classes' indicators, or a least-squares SVM.

    Each class has the same weight, so a common one gets a larger ridge.
    """

    def __init__(self, table: Array, targets: Array) -> None:
        chosen = fair_sample(targets, MOST_KERNEL_GROUPS)
        self.table, targets = table[chosen], targets[chosen]
        counts = np.bincount(targets)
        indicators = np.eye(len(counts))[targets] - 1 / len(counts)
        kernel = self._kernel(self.table)
        kernel.flat[:: len(kernel) + 1] += KERNEL_RIDGE * counts[targets] / counts.mean()
        self.coefficients = cho_solve(cho_factor(kernel.T, overwrite_a=True), indicators)

    def scores(self, table: Array) -> Array:
        blocks = np.split(table, range(KERNEL_BLOCK, len(table), KERNEL_BLOCK))
        return np.concatenate([self._kernel(block) @ self.coefficients for block in blocks])

    def _kernel(self, table: Array) -> Array:
        """A Gaussian kernel, plus the constant that stands for an intercept."""
        kernel = squared_distances(table, self.table)
        kernel *= -0.5 / table.shape[1]
        return np.asarray(np.add(np.exp(kernel, out=kernel), 1, out=kernel))


class Forest:
    """Extremely randomised trees.

    They are those of ``ExtraTreesClassifier(random_state=0)``, which on a small table spends most
    of its time in cloning and checking them.
    """

    def __init__(self, table: Array, targets: Array, leaf: int = 1) -> None:
        tried = max(1, int(min(0.3 * table.shape[1] + 0.8, 2 * table.shape[1] ** 0.5)))
        chosen = fair_sample(targets, min(MOST_FOREST_GROUPS, FOREST_WORK / tried))
        self.shares = np.bincount(targets[chosen]) / chosen.sum()
        table, targets = np.asfortranarray(table[chosen], np.float32), targets[chosen]
        state, self.trees = np.random.RandomState(0), []
        least = leaf + len(table) // 1500
        with config_context(skip_parameter_validation=True):
            for seed in state.randint(2**31 - 1, size=TREES):
                state.seed(seed)  # far quicker than making a new one
                tree = ExtraTreeClassifier(
                    max_depth=DEPTH, min_samples_leaf=least, max_features=tried, random_state=state
                )
                self.trees.append(tree.fit(table, targets, check_input=False))

    def scores(self, table: Array) -> Array:
        table = table.astype(np.float32, order="C")
        votes = sum(tree.predict_proba(table, check_input=False) for tree in self.trees)
        return np.asarray(np.log(votes / TREES / self.shares + 0.1))


def squared_distances(rows: Array, others: Array) -> Array:
    """Return the squared distance of each of ``rows`` from each of ``others``."""
    # Two more columns let one matrix product add the squared lengths too.
    left = np.column_stack([rows, squared_length(rows), np.ones(len(rows))])
    right = np.column_stack([-2 * others, np.ones(len(others)), squared_length(others)])
    distances = left @ right.T
    return np.asarray(np.maximum(distances, 0, out=distances))


def _class_means(table: Array, targets: Array) -> tuple[Array, Array]:
    """Return each class's mean, and the variances within classes kept away from zero."""
    counts = np.bincount(targets)
    means = np.eye(len(counts))[targets].T @ table / counts[:, None]
    squares = squared_length((table - means[targets]).T)
    return means, squares / max(1, len(table) - len(counts)) + 0.02
