"""Keeps workers busy with chunks until every job is done."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from queue import SimpleQueue

from grpcls.core.progress import progress_bar
from grpcls.runner.chunks import Chunk, Tallies, run_chunks
from grpcls.runner.jobs import Job
from grpcls.runner.keys import code_key
from grpcls.runner.workers import Workers
from grpcls.studies.protocols import CHUNK_WORK

Task = list[tuple[Job, Chunk]]

LARGEST_TASK = 128
"""In chunks: about ten seconds, which is all that a lost worker costs."""


def run_jobs(jobs: Sequence[Job], workers: Workers, title: str | None = None) -> None:
    """Run the jobs to their ends. A ``title`` shows a progress bar if there is a terminal."""
    flying: dict[Future[list[Tallies]], Task] = {}
    landed: SimpleQueue[Future[list[Tallies]]] = SimpleQueue()
    room = 1
    with closing(_Backlog(jobs, title)) as backlog:
        while backlog.queue or flying:
            if len(flying) < room and (task := backlog.next_task(room)):
                executor, room = workers.choose(backlog.work_left)
                future = executor.submit(run_chunks, [chunk for _, chunk in task], code_key())
                flying[future] = task
                future.add_done_callback(landed.put)
            elif flying:
                future = landed.get()
                backlog.finish(flying.pop(future), future.result())


class _Backlog:
    """The jobs that still have chunks to hand out, and the work left in all."""

    def __init__(self, jobs: Sequence[Job], title: str | None) -> None:
        self.queue = deque(jobs)
        self.work_left = sum(job.work_left for job in jobs)
        self._work_done = 0
        self._bar = progress_bar(
            jobs,
            total=self.work_left,
            shown=bool(title),
            desc=title,
            bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}",
        )

    def next_task(self, room: int) -> Task:
        """Bundle chunks into one of the ``room`` tasks that may be in flight.

        Sending a task costs the same whatever it holds, so more workers get larger tasks. They
        start small and jobs take turns, so that a job which stops at a precision runs little in
        vain. They end small too, so that the workers finish together.
        """
        share = min(self._work_done, self.work_left) / (2 * room * CHUNK_WORK)
        chunks = max(1, min(share, room, LARGEST_TASK))
        task: Task = []
        work = 0
        while self.queue and work < (chunks - 0.25) * CHUNK_WORK:
            job = self.queue.popleft()
            with self._counting(job):
                chunk = job.next_chunk()
            if chunk is not None:
                task.append((job, chunk))
                work += chunk.work
                self.queue.append(job)
        return task

    def finish(self, task: Task, results: Sequence[Tallies]) -> None:
        for (job, chunk), tallies in zip(task, results, strict=True):
            self._work_done += chunk.work
            with self._counting(job):
                job.finish(chunk, tallies)
        for job, _ in task:
            job.ledger.commit()

    def close(self) -> None:
        self._bar.close()

    @contextmanager
    def _counting(self, job: Job) -> Iterator[None]:
        before = job.work_left
        yield
        self.work_left -= before - job.work_left
        self._bar.update(before - job.work_left)
