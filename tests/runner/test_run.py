import os
import pickle
import random
import shlex
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from concurrent.futures import Executor, Future
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import yaml

import grpcls
from grpcls.core.errors import InputError
from grpcls.runner.ledger import open_ledger
from grpcls.runner.workers import InProcess

PLUGIN = Path(__file__).parents[2] / "examples" / "plugin" / "midrange.py"
SPEC = {
    "trials": 30_000,
    "classes": {"a": "normal", "b": {"distribution": "normal", "shift": "$shift"}},
    "train_size": 40,
    "group_size": 40,
    "rules": ["rank-sum", "mean", "scores-nearest"],
    "sweep": {"shift": [0.4, 0.8]},
}
LONG = SPEC | {
    "trials": 100_000,
    "precision": 0.02,
    "rules": [*SPEC["rules"], "midrange:NearestMidrange"],
    "sweep": {"shift": [0.2, 0.6, 0.8, 1.0]},
}


class Counting(InProcess):
    """Counts the trials that each measure is asked for."""

    def __init__(self):
        self.trials = {}

    def submit(self, function, chunks, *rest):
        for chunk in chunks:
            for name in chunk.wanted:
                self.trials[name] = self.trials.get(name, 0) + chunk.trials
        return super().submit(function, chunks, *rest)


class Shuffling(Executor):
    """Finishes tasks in a scrambled order."""

    delays = random.Random(1)

    def submit(self, function, *arguments):
        future = Future()
        threading.Timer(self.delays.random() / 5, future.set_result, [function(*arguments)]).start()
        return future


def rows(spec, **options):
    return {
        tuple(row.values()) for row in grpcls.simulate(spec, **{"workers": 1} | options).table()
    }


def test_other_cells_and_rules_change_no_row():
    more = {"rules": ["rank-nearest", *SPEC["rules"][::-1]], "sweep": {"shift": [0.8, 0.1, 0.4]}}
    for budget in ({}, {"precision": 0.05}):
        assert rows(SPEC | budget) < rows(SPEC | budget | more)
    assert rows(SPEC) != rows(SPEC, seed=2)


def test_the_order_in_which_chunks_finish_changes_nothing():
    spec = SPEC | {"precision": 0.03, "trials": 150_000}
    assert rows(spec, workers=Shuffling()) == rows(spec)


def test_a_rerun_costs_only_the_new_work(tmp_path):
    def cost(**changes):
        counting = Counting()
        resumed = rows(SPEC | changes, out=tmp_path, figures=False, workers=counting)
        assert resumed == rows(SPEC | changes)
        return counting.trials

    assert cost()["mean"] == 60_000
    assert cost() == {}
    assert cost(sweep={"shift": [0.4, 0.6, 0.8]})["rank-sum"] == 30_000
    assert cost(rules=[*SPEC["rules"], "optimal"]) == {"optimal": 60_000}
    assert cost(trials=40_000)["rank-sum"] == 2 * (40_000 - 16_000)  # the last chunk was partial
    assert cost(group_size=41)["rank-sum"] == 60_000


def test_precision_stops_each_rule_or_marks_the_cap():
    spec = SPEC | {"precision": 0.05, "trials": 50_000, "sweep": {"shift": [0.4, 9]}}
    totals = [
        (point["shift"], row)
        for point, row in grpcls.simulate(spec, workers=1).rows
        if row[:3] == ("rank-sum", "total", "simulated")
    ]
    (_, reached), (_, capped) = totals
    assert (reached.high - reached.low) / 2 <= 0.05 * reached.value
    assert (reached.capped, reached.trials < 10_000) == (False, True)
    assert (capped.capped, capped.trials, capped.value) == (True, 50_000, 0)
    assert capped.high > 3 / 50_000


@pytest.mark.parametrize("budget", [{"trials": 1000}, {"precision": 0.03}])
def test_intervals_cover_exact_errors(budget):
    seeds = 400
    spec = SPEC | budget | {"rules": ["mean"], "train_size": 5, "seed": "$run"}
    table = grpcls.simulate(
        spec | {"sweep": {"shift": 0.7, "run": range(seeds)}}, workers=1
    ).table()
    exact = next(row["error"] for row in table if row["method"] == "exact")
    for part in ("a", "total"):
        own = [row for row in table if (row["class"], row["method"]) == (part, "simulated")]
        covered = np.mean([row["low"] <= exact <= row["high"] for row in own])
        assert covered == pytest.approx(0.95, abs=3.5 * np.sqrt(0.95 * 0.05 / seeds))


FRAGILE = """
from dataclasses import dataclass
from grpcls.rules.nearest_mean import NearestMean

@dataclass(frozen=True)
class Fragile(NearestMean):
    limit: float = 0

    def fit(self, train):
        if self.limit > 0.5:
            raise ZeroDivisionError("too far")
        return super().fit(train)
"""


def test_failing_cells_are_reported_and_can_be_replayed(cli):
    Path("fragile.py").write_text(FRAGILE)
    rules = ["mean", {"rule": "fragile:Fragile", "limit": "$shift", "name": "mine"}]
    spec = SPEC | {"rules": rules, "trials": 100, "sweep": {"shift": [0.4, 0.6, 0.8]}}
    Path("spec.yaml").write_text(yaml.safe_dump(spec))
    assert "--plugin" in cli("simulate", "spec.yaml").stderr
    result = cli("simulate", "spec.yaml", "--plugin", "fragile.py", "--no-figures")
    failures = [line for line in result.stderr.splitlines() if "mine raised ZeroDivision" in line]
    assert (result.exit_code, len(failures)) == (1, 2)
    kept = Path("results/spec/errors.csv").read_text()
    assert ("0.4,mine" in kept, "0.6,mine" in kept, "0.8,mean" in kept) == (True, False, True)
    replay = cli(*shlex.split(failures[0].partition("To replay it: grpcls ")[2]), "--no-figures")
    assert (replay.exit_code, replay.stderr.count("ZeroDivision")) == (1, 1)


def test_editing_a_plugin_discards_its_stored_tallies(tmp_path):
    plugin = tmp_path / "fragile.py"
    spec, found = SPEC | {"rules": ["fragile:Fragile"], "trials": 100}, []
    for code in (FRAGILE, FRAGILE.replace("super().fit(train)", "super().fit(train[::-1])")):
        plugin.write_text(code)
        found.append(rows(spec, plugins=[plugin], out=tmp_path / "out", figures=False))
    assert found[0] != found[1]


def test_an_entry_point_adds_a_rule(tmp_path, monkeypatch):
    (tmp_path / "installed_rules.py").write_text(FRAGILE)
    (info := tmp_path / "installed_rules-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: installed-rules\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[grpcls.rules]\nfragile = installed_rules:Fragile\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert rows(SPEC | {"rules": [{"rule": "fragile", "name": "mean"}]}) < rows(SPEC)


def test_an_object_defined_on_the_spot_runs_on_worker_processes():
    @dataclass(frozen=True)
    class Coins:
        heads: float

        def sample(self, rng, trials, size):
            return rng.binomial(1, self.heads, (trials, size, 1))

    spec = SPEC | {"classes": {"a": Coins(0.4), "b": Coins(0.6)}, "sweep": {}, "rules": ["mean"]}
    assert rows(spec, workers=2) == rows(spec)


def test_a_folder_in_use_or_with_a_foreign_ledger_is_refused(tmp_path):
    with open_ledger(tmp_path), pytest.raises(InputError, match="another run"):
        grpcls.simulate(SPEC, out=tmp_path)
    (tmp_path / "ledger.sqlite").unlink()
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as database:
        database.execute("CREATE TABLE accounts (name)")
    before = (tmp_path / "ledger.sqlite").read_bytes()
    with pytest.raises(InputError, match="not a ledger"):
        grpcls.simulate(SPEC, out=tmp_path)
    assert (tmp_path / "ledger.sqlite").read_bytes() == before


def run_long(out, **options):
    grpcls.simulate(LONG, out=out, plugins=[PLUGIN], figures=False, **options)
    return (out / "errors.csv").read_bytes()


@pytest.fixture(scope="module")
def on_one_worker(tmp_path_factory):
    return run_long(tmp_path_factory.mktemp("one"), workers=1)


def wait_for_chunks(out, running=lambda: True):
    """Return once a run has stored several chunks."""
    journal, deadline = out / "ledger.sqlite-wal", time.monotonic() + 120
    while not journal.exists() or journal.stat().st_size < 30_000:
        assert running()
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_stopped_run_on_two_workers_resumes_to_the_same_bytes(tmp_path, on_one_worker, stop):
    (tmp_path / "long.yaml").write_text(yaml.safe_dump(LONG))
    command = (
        f"-m grpcls simulate long.yaml --out out --workers 2 --plugin {shlex.quote(str(PLUGIN))}"
    )
    with subprocess.Popen(
        [sys.executable, *shlex.split(command)],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_for_chunks(tmp_path / "out", lambda: process.poll() is None)
        (os.kill if stop == "SIGKILL" else os.killpg)(process.pid, signal.Signals[stop])
        messages = process.communicate(timeout=30)[1]  # returns only when the workers are gone
    if stop == "SIGINT":
        assert (process.returncode, messages) == (130, b"Interrupted.\n")
    assert not (tmp_path / "out" / "errors.csv").exists()
    assert run_long(tmp_path / "out", workers=1) == on_one_worker


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(tmp_path, on_one_worker):
    from distributed import Client, LocalCluster

    def kill(pid):
        wait_for_chunks(tmp_path)
        os.kill(pid, signal.SIGKILL)
        killed_in_time.append(not (tmp_path / "errors.csv").exists())

    killed_in_time = []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        with Client(cluster) as client:
            threading.Thread(target=kill, args=[min(client.run(os.getpid).values())]).start()
        assert run_long(tmp_path, cluster=cluster.scheduler_address) == on_one_worker
    assert killed_in_time == [True]


def test_many_workers_get_larger_tasks_and_the_same_results(monkeypatch):
    class Sizing(Executor):
        _max_workers = 2

        def submit(self, unpack, packed):
            sizes.append(len(pickle.loads(packed).args[0]))
            return InProcess().submit(unpack, packed)

    sizes = []
    monkeypatch.setattr("grpcls.studies.protocols.CHUNK_WORK", 2**18)
    monkeypatch.setattr("grpcls.runner.schedule.CHUNK_WORK", 2**18)
    spec = SPEC | {"trials": 100_000}
    assert grpcls.simulate(spec, workers=Sizing()).rows == grpcls.simulate(spec, workers=1).rows
    assert sizes[0] == sizes[-1] == 1
    assert max(sizes) > 2
