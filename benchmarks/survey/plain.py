"""The obvious NumPy and SciPy code for one trial or one group.

A rule scores groups ``(groups, size, dim)`` by one class's training rows. A test takes readings
``(objects, rounds)``. A law draws ``(groups, size, 1)`` observations.
"""

from bisect import bisect
from functools import cache, partial
from itertools import accumulate

import numpy as np
from scipy import signal, special, stats

from grpcls.theory.rank_sums import exponential_rank_law

TRAIN_GROUPS = 10
"""For the rules that learn from several groups of a class."""
RANK_RULES = ("rank-sum", "rank-nearest", "scores-sum", "scores-nearest", "rank-location-scale")
"""All are compared with the script for the simplest, ``rank-nearest``."""


def fit_normal(rows: np.ndarray):
    return stats.multivariate_normal(rows.mean(axis=0), np.cov(rows.T))


def fit_student(rows: np.ndarray, df: float = 5):
    """Maximise the likelihood by the usual reweighting, which SciPy lacks."""
    weights, before = np.ones(len(rows)), 0
    while np.abs(before / weights - 1).max() > 1e-9:
        centre = np.average(rows, axis=0, weights=weights)
        scale = np.atleast_2d(np.cov(rows.T, aweights=weights, bias=True))
        distances = np.sum((rows - centre) @ np.linalg.inv(scale) * (rows - centre), axis=1)
        weights, before = 1 / (df + distances), weights
    return stats.multivariate_t(centre, scale, df=df)


def lagged_density(train: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Regress the second half of the columns on the first, and score the residuals of ``new``."""
    (before, after), (known, asked) = np.hsplit(train, 2), np.hsplit(new, 2)
    slopes = np.linalg.lstsq(before - before.mean(axis=0), after)[0]
    return fit_normal(after - before @ slopes).logpdf(asked - known @ slopes)


def mean(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return -np.sum((groups.mean(axis=1) - train.mean(axis=0)) ** 2, axis=1)


def ranks(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    under = [np.searchsorted(np.sort(x), own) for x, own in zip(train.T, groups.T, strict=True)]
    return -np.sum((np.mean(under, axis=1) / len(train) - 0.5) ** 2, axis=0)


def normal(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return fit_normal(train).logpdf(groups).sum(axis=1)


def student_t(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    rows = groups.reshape(-1, groups.shape[-1])
    return fit_student(train).logpdf(rows).reshape(len(groups), -1).sum(axis=1)


def autoregression(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    pairs = np.dstack([groups[:, :-1], groups[:, 1:]]).reshape(-1, 2 * train.shape[1])
    logs = lagged_density(np.hstack([train[:-1], train[1:]]), pairs)
    return logs.reshape(len(groups), -1).sum(axis=1)


def optimal(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Score by a known centre, for which a row stands, and a unit covariance."""
    return -np.sum((groups - train[0]) ** 2, axis=(1, 2))


def random_effects(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    known, means = train.reshape(TRAIN_GROUPS, -1, train.shape[1]), groups.mean(axis=1)
    within = np.cov((known - known.mean(axis=1, keepdims=True)).reshape(train.shape).T)
    spread = np.cov(known.mean(axis=1).T) + within / groups.shape[1]
    residuals = stats.multivariate_normal(cov=within).logpdf(groups - means[:, None])
    return residuals.sum(axis=1) + stats.multivariate_normal(train.mean(axis=0), spread).logpdf(
        means
    )


def wishart(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Rows are flattened matrices. Only the terms that depend on the class are computed."""
    side = round(train.shape[1] ** 0.5)
    scale = train.mean(axis=0).reshape(side, side) / (side + 2)
    traces = groups.sum(axis=1) @ np.linalg.inv(scale).ravel()
    return -traces - groups.shape[1] * (side + 2) * np.linalg.slogdet(scale)[1]


def chain(train: np.ndarray, groups: np.ndarray) -> np.ndarray:
    counts = np.ones((1 + max(train.max(), groups.max()),) * 2)
    np.add.at(counts, (train[:-1], train[1:]), 1)
    logs = np.log(counts / counts.sum(axis=1, keepdims=True))
    return logs[groups[:, :-1], groups[:, 1:]].sum(axis=(1, 2))


def serial_concordance(readings: np.ndarray) -> float:
    """Friedman's test on levels and spreads, divided by the inflation of an autoregression."""
    p_values = []
    for view in (readings, np.abs(readings - np.median(readings, axis=0))):
        ranks = stats.rankdata(view, axis=0)
        (objects, rounds), means = ranks.shape, ranks.mean(axis=1, keepdims=True)
        ranks -= means
        rho = np.vdot(ranks[:, 1:], ranks[:, :-1]) / np.vdot(ranks, ranks)
        friedman = 12 * rounds * means.var() / (objects + 1)
        p_values.append(stats.chi2.sf(friedman * (1 - rho) / (1 + rho), objects - 1))
    return 2 * min(p_values)


def concordance(readings: np.ndarray) -> float:
    return stats.friedmanchisquare(*readings).pvalue


def rank_sum(readings: np.ndarray) -> float:
    objects, rounds = readings.shape
    gaps = stats.rankdata(readings, axis=0).sum(axis=1) - rounds * (objects + 1) / 2
    return 2 * objects * stats.norm.sf(abs(gaps).max() / (rounds * (objects**2 - 1) / 12) ** 0.5)


def pearson(readings: np.ndarray) -> float:
    edges = np.quantile(readings, np.linspace(0, 1, min(10, readings.shape[1] // 5) + 1))
    return stats.chi2_contingency([np.histogram(own, edges)[0] for own in readings]).pvalue


def likelihood_ratio(readings: np.ndarray) -> float:
    objects = len(readings)
    laws = np.array([exponential_rank_law(objects, ratio) for ratio in (1.5, 3, 9)])
    logs = np.log(objects * np.vstack([laws, laws[:, ::-1]]))
    paths = logs[:, readings.argsort(axis=0).argsort(axis=0)].cumsum(axis=-1)
    return np.exp(-special.logsumexp(paths, axis=(0, 1), b=1 / logs.size).max())


def distributions(readings: np.ndarray) -> float:
    """SciPy's one test on the distribution functions of several samples."""
    return stats.anderson_ksamp(readings, variant="continuous").pvalue


def scatters(rng: np.random.Generator, shape: tuple[int, ...], side: int) -> np.ndarray:
    rows = rng.standard_normal((*shape[:2], side + 2, side))
    return (rows.mT @ rows).reshape(*shape[:2], -1)


def walks(rng: np.random.Generator, shape: tuple[int, ...], states: int) -> np.ndarray:
    cumulative = _cumulative(states)
    paths = [
        list(accumulate(chances, lambda state, u: bisect(cumulative[state], u), initial=0))[1:]
        for chances in rng.random(shape[:2]).tolist()
    ]
    return np.array(paths)[..., None]


@cache
def _cumulative(states: int) -> list[list[float]]:
    return np.random.default_rng(1).dirichlet(np.ones(states), states).cumsum(axis=1).tolist()


RULES = {
    "mean": mean,
    **dict.fromkeys(RANK_RULES, ranks),
    **dict.fromkeys(("normal-plugin", "normal-unbiased", "normal-bayes", "vote"), normal),
    "student-t": student_t,
    "gauss-markov": autoregression,
    "optimal": optimal,
    "random-effects": random_effects,
    "wishart": wishart,
    "markov-chain": chain,
}
TESTS = {
    "auto": serial_concordance,
    "concordance": concordance,
    "rank-sum": rank_sum,
    "pearson": pearson,
    "kolmogorov": distributions,
    "cramer-von-mises": distributions,
    "likelihood-ratio": likelihood_ratio,
}
LAWS = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "student-t": lambda rng, shape: rng.standard_t(5, shape),
    "gauss-markov": lambda rng, shape: signal.lfilter([1], [1, -0.5], rng.normal(size=shape), 1),
    "chi-square": lambda rng, shape: rng.chisquare(3, shape),
    "wishart": partial(scatters, side=3),
    "exponential": lambda rng, shape: rng.exponential(size=shape),
    "gamma": lambda rng, shape: rng.gamma(2, size=shape),
}
