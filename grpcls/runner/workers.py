"""Where chunks run: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar

import cloudpickle

from grpcls.core.errors import InputError
from grpcls.core.limits import MAX_WORKERS

T = TypeVar("T")

WORTH_A_POOL = 3 * 10**8
"""Work, in normal draws, that takes longer than starting worker processes."""
PATIENCE = 1.5
"""Seconds in this process after which workers start, however small the work looked."""


class InProcess(Executor):
    """Runs each task at once, in the caller's thread."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(fn(*args, **kwargs))
        return future


@dataclass
class ByValue(Executor):
    """Sends tasks with the code of users' classes, which the workers may be unable to import."""

    executor: Executor

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self.executor.submit(_unpack, cloudpickle.dumps(partial(fn, *args, **kwargs)))


def _unpack(task: bytes) -> Any:
    try:
        return cloudpickle.loads(task)()
    except ImportError as error:
        raise InputError(f"a worker lacks a package: {error}. Install it everywhere.") from None


@dataclass
class Workers:
    """An executor that starts on first use, and how many tasks keep it busy."""

    start: Callable[[], Executor]
    count: Callable[[], int]
    on_demand: bool = False
    """Stay in this process while the work is too small to repay starting."""
    _began: float = field(default_factory=time.monotonic)

    @cached_property
    def executor(self) -> Executor:
        return self.start()

    def choose(self, work_left: int) -> tuple[Executor, int]:
        """Return the executor for the next task, and the most tasks to have in flight."""
        patient = time.monotonic() - self._began < PATIENCE
        if self.on_demand and work_left < WORTH_A_POOL and patient:
            return InProcess(), 1
        self.on_demand = False
        if isinstance(self.executor, InProcess):
            return self.executor, 1
        return ByValue(self.executor), 2 * self.count() + 1


@contextmanager
def open_workers(
    workers: int | Executor | None = None, cluster: str | None = None
) -> Iterator[Workers]:
    """Provide a number of processes (by default all cores), a given executor, or a cluster."""
    if isinstance(workers, int) and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers {workers} is out of range. Give 1 to {MAX_WORKERS:,}.")
    if cluster is not None and workers is not None:
        raise InputError("a cluster brings its own workers. Give --cluster or --workers, not both.")
    with ExitStack() as stack:
        try:
            if cluster is not None:
                yield stack.enter_context(_cluster(cluster))
            elif isinstance(workers, Executor):
                yield Workers(lambda: workers, lambda: getattr(workers, "_max_workers", 64))
            elif workers == 1:
                yield Workers(InProcess, lambda: 1)
            else:
                yield _cores(workers, stack)
        except BrokenExecutor:
            raise InputError(
                "a worker died, perhaps for lack of memory. Finished chunks are kept: "
                "run the command again, with fewer --workers."
            ) from None


def _cores(wanted: int | None, stack: ExitStack) -> Workers:
    """Use loky, whose workers need no ``__main__`` guard and take classes defined in a notebook."""
    import loky

    count = wanted or loky.cpu_count()

    def start() -> Executor:
        if count == 1:
            return InProcess()
        pool = loky.ProcessPoolExecutor(count, initializer=_serve, initargs=(os.getpid(),))
        stack.callback(pool.shutdown, kill_workers=True)
        executor: Executor = pool
        return executor

    return Workers(start, lambda: count, on_demand=wanted is None)


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            '--cluster needs Dask. Install the extra: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--cluster {address}: {error}. Start a scheduler, and give the address it prints."
        ) from None
    threads, counted = 0, -1e9

    def count() -> int:
        """Ask now and then, since a batch system's workers come and go."""
        nonlocal threads, counted
        if time.monotonic() - counted > 2:
            threads, counted = sum(client.nthreads().values()), time.monotonic()
        return max(1, threads)

    with client:
        try:
            client.run(version, "grpcls")
        except PackageNotFoundError:
            raise InputError(f"--cluster {address}: a worker lacks grpcls. Install it.") from None
        try:
            yield Workers(lambda: client.get_executor(pure=False), count)
        except (CancelledError, KilledWorker):
            raise InputError(
                f"--cluster {address}: the scheduler is gone, or its workers keep dying. "
                "Finished chunks are kept: mend the cluster, and run the command again."
            ) from None
