"""Run an experiment from its spec."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from grpcls.core.results import Results
from grpcls.report.files import Folder
from grpcls.report.run import check_folder, write_run
from grpcls.runner.ledger import open_ledger
from grpcls.runner.plugins import plugged
from grpcls.runner.run import run_cells
from grpcls.runner.spec import Spec, SpecSource
from grpcls.runner.sweep import typed
from grpcls.runner.workers import open_workers


def simulate(
    spec: SpecSource = None,
    *,
    out: str | Path | None = None,
    trials: int | str | None = None,
    seed: int | str | None = None,
    overrides: Mapping[str, Any] | None = None,
    workers: int | Executor | None = None,
    cluster: str | None = None,
    plugins: Iterable[str | Path] = (),
    figures: bool = True,
    progress: bool = False,
) -> Results:
    """Check a spec whole, then run every cell of its grid.

    The numbers depend on the spec and its seed alone: not on the workers, on the other rules or
    cells, or on how often the run was interrupted.

    Parameters
    ----------
    spec : path, name or mapping, optional
        A YAML file, a bundled spec's name, or the keys themselves, where rules and distributions
        may be objects. By default, the rank paper's table.
    out : path, optional
        A folder for tables, figures and the finished chunks from which a later run goes on.
        By default nothing is written.
    trials, seed : int, optional
        Replace those of the spec.
    overrides : mapping, optional
        Other replacements, by dotted key or swept variable: ``{"classes.high.sd": 2}``.
    workers : int or concurrent.futures.Executor, optional
        By default all cores, once the work repays starting them.
    cluster : str, optional
        The address of a Dask scheduler.
    plugins : iterable of path or str
        Python files or modules whose classes the spec may name as ``module:Class``.
    figures : bool
        Whether ``out`` gets figures.
    progress : bool
        Whether a terminal shows a progress bar.

    Returns
    -------
    Results
        ``results.table()`` holds the rows of ``errors.csv``. A cell that raised an exception is
        listed in ``results.failures``, and the others are kept.
    """
    plugins = list(plugins)
    loaded = Spec.load(spec, overrides, trials=trials, seed=seed)
    with plugged(plugins):
        cells = loaded.cells()
    folder = None if out is None else Folder(out, inputs=[loaded.path])
    if folder is not None:
        check_folder(folder, figures)
    command = list(_command(spec, loaded.overrides, plugins))
    with open_workers(workers, cluster) as pool, open_ledger(out) as ledger:
        results = run_cells(loaded, cells, ledger, pool, progress=progress, command=command)
        if folder is not None:
            write_run(results, folder, figures=figures)
    return results


def _command(spec: SpecSource, changes: Mapping[str, Any], plugins: list[Any]) -> Iterator[str]:
    """Yield the words of the command that does the same."""
    yield from ("grpcls", "simulate")
    if spec is not None:
        yield "SPEC" if isinstance(spec, Mapping) else str(spec)
    for key, value in changes.items():
        yield from ("--set", f"{key}={typed(value)}")
    for plugin in plugins:
        yield from ("--plugin", str(plugin))
