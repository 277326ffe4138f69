import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests themselves run on every core

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import settings

from grpcls.cli.main import main

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("quick")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run a command in an empty folder. An exception that would show a traceback propagates."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def lots():
    """Draw a table of groups that alternate between classes, each group with a quirk of its own."""

    def draw(count=24, size=8, dim=2, shift=2.0, quirk=0.5, seed=0, classes="ab"):
        rng = np.random.default_rng(seed)
        owners = np.repeat(np.arange(count), size)
        targets = owners % len(classes)
        rows = rng.normal(size=(len(owners), dim)) + quirk * rng.normal(size=(count, dim))[owners]
        table = pd.DataFrame(rows + shift * targets[:, None]).add_prefix("x")
        table.insert(0, "label", np.array(list(classes))[targets])
        table.insert(0, "group", [f"g{seed}-{owner}" for owner in owners])
        return table

    return draw
