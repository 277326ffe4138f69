import os

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests themselves run on every core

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
