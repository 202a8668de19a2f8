"""Work that outlives its request."""

import threading
from dataclasses import replace

import pytest

from kosac_core import Corpus, KosacError, limits
from kosac_core.messages import Message
from kosac_ui import state, waiting
from kosac_ui.services.jobs import Jobs
from kosac_ui.services.workspace import Workspace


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


def test_jobs_are_found_by_their_inputs_and_leave_each_other_alone(jobs):
    running = occupy(jobs, "score")
    other = jobs.start("score", lambda job: "other", heavy=False, about={"threshold": 0.2})
    assert finished(other).result == "other"
    assert running.active
    assert jobs.start("score", lambda job: "again", heavy=True) is running
    assert (jobs.find("score", {"threshold": 0.2}), jobs.find("build", None)) == (other, None)


def test_a_job_goes_on_until_the_last_tab_gives_it_up(jobs):
    class Tab:
        pass

    job, tabs = occupy(jobs), [Tab(), Tab()]
    job.watchers.update(tabs)
    jobs.release(job, tabs[0])
    assert not job.stopping
    jobs.release(job, tabs[1])
    assert (finished(job).state, jobs.listed()) == ("cancelled", [])


def test_a_stopped_job_tells_why_and_can_be_started_again(jobs):
    job = occupy(jobs)
    job.cancel(Message("Its corpus was deleted."))
    again = jobs.start("first", lambda job: "done", heavy=True)
    assert (str(finished(job).error), finished(again).result) == ("Its corpus was deleted.", "done")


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


def test_results_that_no_tab_shows_do_not_pile_up(jobs):
    for number in range(6):
        finished(jobs.start("score", lambda job: None, heavy=True, about=number))
    assert [job.about for job in jobs.listed()] == [3, 4, 5]


def test_deleting_a_corpus_stops_only_its_jobs_and_says_why(jobs, monkeypatch, tmp_path):
    monkeypatch.setattr(waiting, "jobs", jobs)
    monkeypatch.setattr(state, "workspace", lambda: Workspace(tmp_path))
    corpus = state.Same(replace(Corpus.from_texts(["good", "bad"], ["POS", "NEG"]), name="cafe"))
    build = occupy(jobs, (tmp_path, "build"))
    build.about = corpus, "settings"
    others = [((tmp_path, "build"), "shop"), ((tmp_path / "visitor", "build"), (corpus,))]
    queued = [jobs.start(key, lambda job: "built", heavy=True, about=about) for key, about in others]
    assert waiting.using("cafe") == [build]
    waiting.stop_using("cafe")
    assert str(build.error) == "This was stopped, because cafe was deleted."
    assert [finished(job).result for job in queued] == ["built", "built"]
