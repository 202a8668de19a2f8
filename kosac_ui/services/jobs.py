"""Long work that outlives the request that started it: queued, watched and cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import pyarrow as pa

from kosac_core import limits
from kosac_core.messages import N_, KosacError, Message

_KEPT = {True: 12, False: 200}  # finished heavy and light jobs, with their results
_KEPT_UNWATCHED = 2  # of one kind in one workspace, after their tabs have closed


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    """`state` goes from queued to running, and then to done, failed or cancelled.

    `key` says what kind of work it is and whose, and `about` holds its inputs. `watchers` are the tabs that show it.
    """

    key: Any
    heavy: bool
    about: Any = None
    watchers: WeakSet[Any] = field(default_factory=WeakSet)
    state: str = "queued"
    stage: str = N_("Starting")
    done: int = 0
    total: int = 1
    result: Any = None
    preview: Any = None
    error: Message | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    stopping: bool = False
    _began: tuple[float, int] = (0.0, 0)

    @property
    def active(self) -> bool:
        return not self.ended.is_set()

    def progress(self, stage: str, done: int, total: int) -> None:
        if self.stopping:
            raise _Cancelled
        if stage != self.stage or done < self.done or not self.done:  # a stage's first step includes loading
            self._began = time.monotonic(), done
        self.stage, self.done, self.total = stage, done, max(total, 1)

    def seconds_left(self) -> float | None:
        """For the current stage, once its pace is known."""
        began, first = self._began
        return (
            (time.monotonic() - began) * (self.total - self.done) / (self.done - first) if self.done > first else None
        )

    def cancel(self, reason: Message | None = None) -> None:
        if self.active:
            self.stopping, self.error = True, reason
        if self.state == "queued":
            self.state = "cancelled"
            self.ended.set()

    def run(self, work: Callable[["Job"], Any]) -> None:
        if not self.active:  # cancelled while it waited
            return
        try:
            self.state = "running"
            self.progress(self.stage, 0, 1)
            self.result, self.error, self.state = work(self), None, "done"
        except _Cancelled:
            self.state = "cancelled"
        except KosacError as error:
            self.error, self.state = error.message, "failed"
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error, self.state = Message("Something went wrong. Nothing that you saved was changed."), "failed"
        finally:
            self.ended.set()
            pa.default_memory_pool().release_unused()  # or each thread keeps the most that it ever used


class Jobs:
    """One heavy job runs at a time. Light ones have their own lane, so that a sample never waits for a large corpus."""

    def __init__(self) -> None:
        self._lanes = {True: ThreadPoolExecutor(1), False: ThreadPoolExecutor(2)}
        self._jobs: list[Job] = []
        self._lock = threading.RLock()

    def start(self, key: Hashable, work: Callable[[Job], Any], *, heavy: bool, about: Any = None) -> Job:
        """The same work on the same inputs is joined while it runs, and done again once it has ended."""
        with self._lock:
            if same := self.find(key, about):
                if same.active and not same.stopping:
                    return same
                self._jobs.remove(same)
            if sum(job.active for job in self._jobs) >= limits.QUEUED_JOBS:
                raise KosacError(
                    "{limit} jobs are already waiting. Try again in a few minutes.", limit=limits.QUEUED_JOBS
                )
            self._drop_old_results(key, heavy)
            self._jobs.append(job := Job(key, heavy, about))
        self._lanes[heavy].submit(job.run, work)
        return job

    def _drop_old_results(self, key: Hashable, heavy: bool) -> None:
        finished = [job for job in self._jobs if not job.active and job.heavy == heavy]
        abandoned = [job for job in finished if job.key == key and not job.watchers]
        for job in {*finished[: -_KEPT[heavy]], *abandoned[:-_KEPT_UNWATCHED]}:
            self._jobs.remove(job)

    def listed(self) -> list[Job]:
        """The oldest first."""
        with self._lock:
            return list(self._jobs)

    def find(self, key: Hashable, about: Any) -> Job | None:
        return next((job for job in self.listed() if job.key == key and job.about == about), None)

    def forget(self, job: Job) -> None:
        job.cancel()
        with self._lock, suppress(ValueError):
            self._jobs.remove(job)

    def release(self, job: Job, watcher: Any) -> None:
        """One tab has no more use for the job, which ends unless another has."""
        job.watchers.discard(watcher)
        if not job.watchers:
            self.forget(job)

    def ahead_of(self, job: Job) -> int:
        lane = [other for other in self.listed() if other.active and other.heavy == job.heavy]
        return lane.index(job) if job in lane else 0

    def cancel_all(self) -> None:
        for job in self.listed():
            self.forget(job)
