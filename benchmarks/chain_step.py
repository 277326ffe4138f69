"""A step of a Markov chain, and the start-up of ``grpcls bound``."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import grpcls
from benchmarks.measure import GRPCLS, Comparison, cpu_time, process_usage
from grpcls.theory.esm import SUBCLASSES

STATES, LENGTH = 5, 602
TRIALS = 100_000
PEER_SEQUENCES = 2_000


def comparisons(data: Path | None) -> Iterator[Comparison]:
    yield Comparison(
        "Chain step: a new 5-state matrix for each sequence of 602, counted and classified",
        "QuantEcon, one matrix, batched, then counted",
        1e9 * cpu_time(_simulate, repeats=3) / (TRIALS * len(SUBCLASSES) * LENGTH),
        1e9 * _quantecon_seconds() / (PEER_SEQUENCES * LENGTH),
        reach=4,
        aim=10,
        unit="ns",
    )
    yield Comparison(
        "grpcls bound --n 5 --D 0.05",
        'python -c "import numpy"',
        process_usage([*GRPCLS, "bound", "--n", 5, "--D", 0.05], repeats=9).seconds,
        process_usage([sys.executable, "-c", "import numpy"], repeats=9).seconds,
        reach=0.5,
        aim=1,
    )


def _simulate() -> None:
    classes = {
        name: {"distribution": "esm", "subclass": name, "n": STATES, "D": 0.05}
        for name in SUBCLASSES
    }
    spec = {"classes": classes, "group_size": LENGTH, "rules": ["markov-subclass"]}
    grpcls.simulate(spec, trials=TRIALS, workers=1)


def _quantecon_seconds() -> float:
    """Time the peer at its best: the matrix is ready, and nothing is classified."""
    from quantecon import MarkovChain

    rng = np.random.default_rng(1)
    chain = MarkovChain(rng.dirichlet(np.ones(STATES), STATES))
    starts = STATES**2 * np.arange(PEER_SEQUENCES)[:, None]

    def work() -> None:
        paths = chain.simulate_indices(LENGTH, num_reps=PEER_SEQUENCES, random_state=rng)
        np.bincount((starts + paths[:, :-1] * STATES + paths[:, 1:]).ravel())

    return cpu_time(work)
