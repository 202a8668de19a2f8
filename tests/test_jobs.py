"""Work that outlives its request."""

import threading

import pytest

from kosac_core import KosacError, limits
from kosac_ui.services.jobs import Jobs


@pytest.fixture
def jobs():
    jobs = Jobs()
    yield jobs
    jobs.cancel_all()


def finished(job):
    assert job.ended.wait(60)
    return job


def occupy(jobs, key="first"):
    """Start a heavy job that runs until it is cancelled."""
    running = threading.Event()

    def work(job):
        while True:
            job.progress("Working", 1, 2)
            running.set()
            job.ended.wait(0.005)

    job = jobs.start(key, work, heavy=True)
    assert running.wait(60)
    return job


def test_heavy_jobs_queue_and_light_ones_pass(jobs):
    first, ran = occupy(jobs), []
    second, third = (jobs.start(key, lambda job, key=key: ran.append(key), heavy=True) for key in "bc")
    assert finished(jobs.start("light", lambda job: 42, heavy=False)).result == 42
    assert [jobs.ahead_of(job) for job in (first, second, third)] == [0, 1, 2]
    second.cancel()
    assert jobs.ahead_of(third) == 1
    first.cancel()
    assert [finished(job).state for job in (first, second, third)] == ["cancelled", "cancelled", "done"]
    assert ran == ["c"]


def test_a_new_job_replaces_the_last_under_its_key(jobs):
    old, new = occupy(jobs), jobs.start("first", lambda job: "new", heavy=True)
    assert (finished(old).state, finished(new).result, jobs.get("first")) == ("cancelled", "new", new)


@pytest.mark.parametrize(
    ("error", "shown"), [(KosacError("Too few rows."), "Too few rows."), (OSError("/private"), "Something went wrong.")]
)
def test_only_a_message_for_users_is_shown(jobs, error, shown):
    def fail(job):
        raise error

    job = finished(jobs.start("key", fail, heavy=False))
    assert job.state == "failed"
    assert str(job.error).startswith(shown)


def test_the_queue_is_limited(jobs, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_JOBS", 1)
    occupy(jobs)
    with pytest.raises(KosacError, match="already waiting"):
        jobs.start("second", lambda job: None, heavy=True)
