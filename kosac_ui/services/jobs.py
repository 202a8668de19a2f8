"""Long work that outlives the request that started it: queued, watched and cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from kosac_core import limits
from kosac_core.messages import N_, KosacError, Message

_KEPT = 200  # finished jobs, with their results


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    """`state` goes from queued to running, and then to done, failed or cancelled."""

    heavy: bool
    about: Any = None
    state: str = "queued"
    stage: str = N_("Starting")
    done: int = 0
    total: int = 1
    result: Any = None
    preview: Any = None
    error: Message | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    _stop: bool = False
    _began: tuple[float, int] = (0.0, 0)

    @property
    def active(self) -> bool:
        return not self.ended.is_set()

    def progress(self, stage: str, done: int, total: int) -> None:
        if self._stop:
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

    def cancel(self) -> None:
        self._stop = True
        if self.state == "queued":
            self.state = "cancelled"
            self.ended.set()

    def run(self, work: Callable[["Job"], Any]) -> None:
        if not self.active:  # cancelled while it waited
            return
        try:
            self.state = "running"
            self.progress(self.stage, 0, 1)
            self.result, self.state = work(self), "done"
        except _Cancelled:
            self.state = "cancelled"
        except KosacError as error:
            self.error, self.state = error.message, "failed"
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error, self.state = Message("Something went wrong. Nothing that you saved was changed."), "failed"
        finally:
            self.ended.set()


class Jobs:
    """One heavy job runs at a time. Light ones have their own lane, so that a sample never waits for a large corpus."""

    def __init__(self) -> None:
        self._lanes = {True: ThreadPoolExecutor(1), False: ThreadPoolExecutor(2)}
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def start(self, key: Hashable, work: Callable[[Job], Any], *, heavy: bool, about: Any = None) -> Job:
        """A key has one job at a time: a new one cancels the last."""
        with self._lock:
            if sum(job.active for other, job in self._jobs.items() if other != key) >= limits.QUEUED_JOBS:
                raise KosacError(
                    "{limit} jobs are already waiting. Try again in a few minutes.", limit=limits.QUEUED_JOBS
                )
            if last := self._jobs.pop(key, None):
                last.cancel()
            for heavy_ones, kept in ((True, 12), (False, _KEPT)):
                finished = [other for other, job in self._jobs.items() if not job.active and job.heavy == heavy_ones]
                for other in finished[:-kept]:
                    del self._jobs[other]
            job = self._jobs[key] = Job(heavy, about)
        self._lanes[heavy].submit(job.run, work)
        return job

    def get(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def listed(self) -> list[tuple[Any, Job]]:
        with self._lock:
            return list(self._jobs.items())

    def forget(self, key: Hashable) -> None:
        with self._lock:
            if job := self._jobs.pop(key, None):
                job.cancel()

    def ahead_of(self, job: Job) -> int:
        with self._lock:
            lane = [other for other in self._jobs.values() if other.active and other.heavy == job.heavy]
        return lane.index(job) if job in lane else 0

    def cancel_all(self) -> None:
        for key in list(self._jobs):
            self.forget(key)
