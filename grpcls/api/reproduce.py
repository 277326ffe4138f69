"""Rerun the papers' experiments and judge their claims."""

from concurrent.futures import Executor, Future
from pathlib import Path

from grpcls.core.errors import InputError
from grpcls.core.progress import progress_bar
from grpcls.report.files import Folder
from grpcls.report.run import check_folder
from grpcls.reproduction.claims import PAPERS, configs_of, load_paper
from grpcls.reproduction.report import FILES, write_report
from grpcls.reproduction.rerun import Reproduction, Rerun, Settings, rerun
from grpcls.runner.workers import open_workers


def reproduce(
    paper: str | None = None,
    *,
    quick: bool = False,
    out: str | Path | None = None,
    against: str | Path | None = None,
    seed: int | None = None,
    workers: int | Executor | None = None,
    progress: bool = False,
) -> Reproduction:
    """Rerun every bundled spec of a paper, and compare the results with what it published.

    Parameters
    ----------
    paper : {"ranks", "markov", "bayes", "homogeneity"}, optional
        By default, all four.
    quick : bool
        Run a twentieth of the trials.
    out : path, optional
        A folder for the report and each spec's tables and figures. By default nothing is written.
    against : path, optional
        The folder of an earlier run, whose numbers these must match within sampling error.
    seed : int, optional
        Replaces the seed of every spec.
    workers : int or concurrent.futures.Executor, optional
        By default all cores. Each runs one spec at a time.
    progress : bool
        Whether a terminal shows a progress bar.

    Returns
    -------
    Reproduction
        ``problems`` is empty if every verdict is the expected one and every check holds.
        ``summary()`` counts the verdicts, and ``table()`` has each number compared.
    """
    papers = {name: load_paper(name) for name in (PAPERS if paper is None else [paper])}
    configs = {name: configs_of(name) for name in papers}
    folders = (None if path is None else Path(path).absolute() for path in (out, against))
    settings = Settings(quick, seed, *folders)
    every = [config for own in configs.values() for config in own]
    _check_folders(settings, every)
    bar = progress_bar(every, shown=progress, unit="spec")
    with open_workers(workers) as pool, bar:
        futures: dict[str, list[Future[Rerun]]] = {name: [] for name in papers}
        for name, own in configs.items():
            for config in sorted(own, key=papers[name].place_of):
                future = pool.executor.submit(rerun, own[config], papers[name].claims, settings)
                future.add_done_callback(lambda _: bar.update())
                futures[name].append(future)
        reruns = {name: [future.result() for future in own] for name, own in futures.items()}
    reproduction = Reproduction(settings, papers, reruns)
    if settings.out is not None:
        write_report(reproduction, Folder(settings.out))
    return reproduction


def _check_folders(settings: Settings, configs: list[str]) -> None:
    """Refuse, before the work, folders that cannot serve."""
    out, against = settings.out, settings.against
    if against is not None:
        if not any((against / name).is_dir() for name in configs):
            raise InputError(f"{against}: no stored run is here. Name the --out of an earlier one.")
        if out is not None and out.resolve() == against.resolve():
            raise InputError(f"{out}: this run would replace the stored one. Name another --out.")
    if out is not None:
        Folder(out).check(FILES)
        for name in configs:
            check_folder(Folder(out / name))
