"""A trial of the rank paper's table."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import mannwhitneyu

import grpcls
from benchmarks.measure import GRPCLS, Comparison, cpu_time, process_usage

SIZE = 100
TRIALS = 200_000
PEER_TRIALS = 2_000
UNORDERED = ["mean", "rank-sum", "rank-nearest", "scores-sum", "scores-nearest"]


def comparisons(data: Path | None) -> Iterator[Comparison]:
    theirs = 1e6 * cpu_time(_scipy_trials) / PEER_TRIALS
    for work, overrides in (
        ("Rank trial: n = m = 100, contaminated, five rules", {}),
        ("The same, with the classes' order learned", {"rules": UNORDERED}),
    ):
        ours = 1e6 * _seconds(overrides) / TRIALS
        peer = "batched mannwhitneyu, the four U's only"
        yield Comparison(work, peer, ours, theirs, reach=12, aim=25, unit="µs")
    # A simulation teaches the allocator to keep freed memory, which from now on helps SciPy too.
    helped = 1e6 * cpu_time(_scipy_trials) / PEER_TRIALS
    ours = 1e6 * _seconds({}) / TRIALS
    yield Comparison(
        "The first again", "the same, with our allocator setting", ours, helped, unit="µs"
    )
    yield Comparison(
        "Memory for 5,000,000 rank trials",
        "itself at 50,000",
        _megabytes(5_000_000),
        _megabytes(50_000),
        reach=0.95,
        unit="MB",
    )


def _seconds(overrides: dict[str, object]) -> float:
    overrides = {"shift": 0.4, **overrides}
    return cpu_time(lambda: grpcls.simulate(trials=TRIALS, overrides=overrides, workers=1))


def _scipy_trials() -> None:
    low, high, *groups = np.random.default_rng(1).normal(size=(4, PEER_TRIALS, SIZE))
    for group in groups:
        for train in (low, high):
            mannwhitneyu(group, train, axis=-1, method="asymptotic")


def _megabytes(trials: int) -> float:
    with TemporaryDirectory() as out:
        options = ["--set", "shift=0.4", "--trials", trials, "--workers", 1, "--no-figures"]
        return process_usage([*GRPCLS, "simulate", *options, "--out", out], repeats=0).megabytes
