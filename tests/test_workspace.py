"""Saved work: nothing lost, overwritten or left behind."""

import errno
import os
import shutil
import subprocess
import sys
import weakref
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from cachetools import LRUCache
from conftest import ROOT
from handmade import counted, counts_of

from kosac_core import Corpus, KosacError, SentimentAnalyzer, build_lexicon, load_lexicon
from kosac_core.formats import parquet
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_ui.services import workspace
from kosac_ui.services.saved_corpora import corpus_bytes
from kosac_ui.services.workspace import Workspace, remove_expired_visitors

LEXICON = counted({"good": (1, 9), "bad": (9, 1)}, language="en")
CORPUS = Corpus.from_texts(["zebra good", "zebra bad"], ["POS", "NEG"])
PRELUDE = """
import os, sys
from pathlib import Path
from kosac_core import Corpus, build_lexicon
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.base import Edit
from kosac_ui.services.workspace import Workspace
def adding(word):
    return lambda lexicon: with_edits(lexicon, [*lexicon.edits, Edit("set", (word,), "POS")])
"""


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path / "space")


def start(script, *arguments):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + script, *map(str, arguments)], cwd=ROOT)


@pytest.mark.parametrize(
    "name",
    [
        "../../out",
        "..",
        "a/b\\c",
        "CON",
        "%2F",
        "<b>*?",
        "&amp;<br>",
        "👩\u200d🍳",
        "영화 v1.2",
        ".x.partial",
        "가" * 60,
    ],
)
def test_any_name_stays_a_name(space, tmp_path, name):
    assert space.save_lexicon(name, LEXICON) == name
    assert space.names("lexicons") == [name]
    assert space.lexicon(name) == LEXICON
    assert [path.parent for path in tmp_path.rglob("*.parquet")] == [space.root / "lexicons"]


@pytest.mark.parametrize("name", ["", " \n", "x" * 61, "😀" * 60])
def test_impossible_names_are_refused(space, name):
    with pytest.raises(KosacError, match="1 to 60"):
        space.save_lexicon(name, LEXICON)


@pytest.mark.parametrize("wish", ["", "\ufeff", "a\ud800", "가" * 200, "😀" * 200, "reviews", "a  b"])
def test_a_free_name_can_be_made_from_any_file_name(space, wish):
    assert len({space.save_lexicon(space.free_name("lexicons", wish), LEXICON) for _ in range(2)}) == 2
    assert space.keep_corpus(wish, CORPUS) == space.keep_corpus(wish, CORPUS)


def test_nothing_is_overwritten_unasked(space):
    space.save_lexicon("Mine", LEXICON)
    space.save_lexicon("other", LEXICON)
    for attempt in (
        lambda: space.save_lexicon("mine", LEXICON),
        lambda: space.rename(space.item("lexicons", "other"), "MINE"),
    ):
        with pytest.raises(KosacError, match="Mine already exists"):
            attempt()
    with pytest.raises(KosacError, match="built in"):
        space.save_lexicon("reviews", LEXICON, overwrite=True)


def test_rename_and_delete(space):
    space.save_corpus("old", CORPUS)
    assert space.rename(space.item("corpora", "old"), "OLD") == "OLD"
    assert space.names("corpora") == ["OLD"]
    assert space.corpus(space.rename(space.item("corpora", "OLD"), "new")).name == "new"
    build_lexicon(space.corpus("new"))
    assert any(b"zebra" in path.read_bytes() for path in space.cache_dir.rglob("*.npz"))
    space.delete(space.item("corpora", "new"))
    assert [path for path in space.root.rglob("*") if path.is_file() and path.stat().st_size] == []
    with pytest.raises(KosacError, match="Nothing is saved"):
        space.corpus("new")


def test_editing_a_built_in_lexicon_makes_a_copy(space):
    name = space.change_lexicon("english", lambda lexicon: with_edits(lexicon, [Edit("remove", ("good",))]))
    assert (name, space.lexicon(name).find("good")) == ("english (edited)", None)
    assert load_lexicon("english").find("good") is not None


def test_two_processes_lose_no_edit(space):
    space.save_lexicon("shared", LEXICON)
    script = "for n in range(10): Workspace(Path(sys.argv[1])).change_lexicon('shared', adding(f'{sys.argv[2]}{n}'))"
    assert [process.wait() for process in [start(script, space.root, side) for side in "ab"]] == [0, 0]
    assert len(space.lexicon("shared").edits) == 20


KILLED = """
def work(space):
    space.save_corpus("texts", Corpus.from_texts(["nice film", "dull film"], ["POS", "NEG"]))
    space.save_lexicon("built", build_lexicon(space.corpus("texts")))
    space.change_lexicon("kept", adding("new"))

def die_after(steps):
    def count(frame, event, argument):
        nonlocal steps
        steps -= 1
        if not steps:
            os._exit(9)
        return count
    sys.settrace(lambda frame, *_: count if frame.f_code.co_name in ("atomic", "_save", "_write") else None)

import itertools, shutil
original = Path(sys.argv[1])
work(Workspace(shutil.copytree(original, original.with_name("whole"))))
for steps in itertools.count(1, 3):
    copy = shutil.copytree(original, original.with_name(f"killed-{steps}"))
    if not os.fork():
        die_after(steps)
        work(Workspace(copy))
        os._exit(0)
    if code := os.waitstatus_to_exitcode(os.wait()[1]) - 9:
        sys.exit(code + 9)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="each kill is of a forked process")
def test_a_kill_at_any_point_loses_nothing(space, tmp_path):
    space.save_lexicon("kept", LEXICON)
    assert start(KILLED, space.root).wait() == 0
    built, survivors = counts_of(Workspace(tmp_path / "whole").lexicon("built")), list(tmp_path.glob("killed-*"))
    assert len(survivors) > 30
    for after in map(Workspace, survivors):
        assert after.lexicon("kept").entries.to_pylist() in (["good", "bad"], ["good", "bad", "new"])
        assert all(counts_of(after.lexicon(name)) == built for name in after.names("lexicons") if name != "kept")
        assert all(counts_of(build_lexicon(after.corpus(name))) == built for name in after.names("corpora"))
        after.save_lexicon("next", LEXICON)
        assert not list(after.root.glob("lexicons/*.partial"))


def test_a_full_disk_keeps_the_old_file(space, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    space.save_lexicon("kept", LEXICON)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(KosacError, match="No space left"):
        space.change_lexicon("kept", lambda lexicon: with_edits(lexicon, [Edit("remove", ("good",))]))
    assert [load_lexicon(path) for path in (space.root / "lexicons").iterdir()] == [LEXICON]


def test_a_lock_that_cannot_be_made_is_explained(space):
    (space.root / ".lock").mkdir(parents=True)
    with pytest.raises(KosacError, match="folder for saved work"):
        space.save_lexicon("kept", LEXICON)


def test_the_quota(space):
    space.save_lexicon("first", LEXICON)
    with pytest.raises(KosacError, match="workspace is full"):
        replace(space, quota=100).save_lexicon("second", LEXICON)
    assert space.names("lexicons") == ["first"]


def test_newer_and_damaged_files_are_refused_by_name_and_can_be_deleted(space, monkeypatch):
    (space.root / "corpora").mkdir(parents=True)
    with monkeypatch.context() as patch:
        patch.setattr(parquet, "FORMAT_VERSION", 99)
        (space.root / "corpora" / "k-future.parquet").write_bytes(corpus_bytes(CORPUS))
    (space.root / "corpora" / "k-torn.parquet").write_bytes(corpus_bytes(CORPUS)[:-20])
    for name, cause in ("future", "future has format version 99"), ("torn", "torn is damaged"):
        with pytest.raises(KosacError, match=cause):
            space.corpus(name)
        space.delete(space.item("corpora", name))
    assert space.names("corpora") == []


def test_visitors_are_apart_and_expire():
    first, second = Workspace.visitor("../first"), Workspace.visitor("second")
    first.save_lexicon("private", LEXICON)
    second.save_corpus("private", CORPUS)
    assert "private" not in second.names("lexicons") + Workspace.owner().names("lexicons")
    os.utime(first.root, (0, 0))
    remove_expired_visitors()
    assert (first.root.exists(), Workspace.visitor("second").names("corpora")) == (False, ["private"])


def test_a_workspace_of_format_1_still_opens(tmp_path):
    space = Workspace(shutil.copytree(ROOT / "tests" / "fixtures" / "workspace-v1", tmp_path / "space"))
    corpus, edited, fitted = space.corpus("cafe"), space.lexicon("edited"), space.lexicon("fitted")
    assert (corpus.label_counts, corpus.left_out["row"].tolist()) == ({"NEG": 4, "POS": 4}, [9])
    assert counts_of(edited)["맛있/VA"] == (0, 3)
    assert edited.edits == (Edit("set", ("꿀맛/NNG",), "POS", 2.0), Edit("remove", ("커피/NNG",)))
    assert (fitted.kind, fitted.settings.fit, len(fitted.seen)) == ("fitted", True, 8)
    for lexicon in edited, fitted:
        assert SentimentAnalyzer(lexicon).predict(["맛있어요", "비싸요"]) == ["POS", "NEG"]


def test_only_the_latest_version_stays_in_memory(space):
    space.save_lexicon("mine", LEXICON)
    versions = []
    for word in ("fine", "nice", "neat"):
        space.change_lexicon("mine", lambda old, word=word: with_edits(old, [*old.edits, Edit("set", (word,), "POS")]))
        versions.append(weakref.ref(space.lexicon("mine")))
    assert [version() is not None for version in versions] == [False, False, True]
    space.delete(space.item("lexicons", "mine"))
    assert versions[-1]() is None


def test_what_is_in_use_stays_one_object_however_much_else_is_opened(space, monkeypatch):
    monkeypatch.setattr(workspace, "_recent", LRUCache(1))
    corpus = space.corpus(space.save_corpus("first", CORPUS))
    space.save_corpus("second", CORPUS)
    assert space.corpus("first") is corpus


GOOD, BAD = Edit("set", ("good",), "NEG"), Edit("remove", ("bad",))
ACTIONS = {
    "edit": lambda space, item: space.set_edits(item, [BAD]),
    "threshold": lambda space, item: space.set_threshold(item, 0.5),
    "replace": lambda space, item: space.replace_lexicon(item, counted({"other": (1, 2)}, language="en")),
    "rename": lambda space, item: space.rename(item, "renamed"),
    "delete": lambda space, item: space.delete(item),
}


def files(space):
    return {path.name: path.read_bytes() for path in space.root.glob("*/k-*")}


@pytest.mark.parametrize("first", ACTIONS)
@pytest.mark.parametrize("second", ACTIONS)
def test_an_action_on_an_item_that_has_since_changed_does_nothing(space, first, second):
    drawn = space.item("lexicons", space.save_lexicon("mine", LEXICON))
    before = files(space)
    ACTIONS[first](space, drawn)
    after = files(space)
    with pytest.raises(KosacError, match="Nothing was done: mine has"):
        ACTIONS[second](space, drawn)
    assert before != after == files(space)


def test_another_item_under_the_same_name_is_not_the_one_that_was_drawn(space):
    drawn = space.item("lexicons", space.save_lexicon("mine", LEXICON))
    other = space.item("lexicons", space.save_lexicon("other", LEXICON))
    space.rename(drawn, "kept")
    space.rename(other, "mine")
    with pytest.raises(KosacError, match="has changed"):
        space.delete(drawn)
    assert space.names("lexicons") == ["kept", "mine"]


def test_edits_and_the_threshold_are_in_the_file(space):
    item = space.set_threshold(space.item("lexicons", "english"), 0.25)
    item = space.set_edits(space.set_edits(item, [GOOD]), [GOOD, BAD])
    (path,) = (space.root / "lexicons").iterdir()
    read = load_lexicon(path)
    assert (item.name, read.threshold, read.edits) == ("english (edited)", 0.25, (GOOD, BAD))
    assert space.about("lexicons", item.name)["entries"] == len(read) == len(load_lexicon("english")) - 1
    assert read == space.lexicon(item.name)


def test_a_table_and_its_record_are_renamed_and_deleted_together(space):
    item = space.save_table(
        "scored", "shop", pd.DataFrame({"text": ["\ufeffzebra good", "zebra bad"]}), {"text_column": "text"}
    )
    space.save_record(item, {"topics": ["배송"]}, over={})
    with pytest.raises(KosacError, match="has changed"):
        space.save_record(item, {"topics": []}, over={})
    for name in ("SHOP", "store"):
        item = space.item("scored", space.rename(item, name))
        assert sorted(files(space)) == [f"k-{name}.json", f"k-{name}.parquet"]
    assert space.record("scored", "store") == {"topics": ["배송"]}
    assert space.table("scored", "store").frame["text"][1] == "zebra bad"
    build_lexicon(replace(CORPUS, cache_dir=space.cache_dir))
    space.delete(item)
    assert [path for path in space.root.rglob("*") if path.is_file() and path.stat().st_size] == []


def test_tables_count_toward_the_quota_and_are_never_overwritten_unasked(space):
    frame = pd.DataFrame({"entry": ["a"]})
    first = space.save_table("stoplists", "names", frame, {})
    with pytest.raises(KosacError, match="already exists"):
        space.save_table("stoplists", "Names", frame, {})
    space.save_table("stoplists", "names", pd.concat([frame, frame]), {}, over=first)
    with pytest.raises(KosacError, match="has changed"):
        space.save_table("stoplists", "names", frame, {}, over=first)
    with pytest.raises(KosacError, match="workspace is full"):
        replace(space, quota=100).save_table("topics", "more", frame, {})
    assert len(space.table("stoplists", "names").frame) == 2


def test_a_full_workspace_can_still_undo(space):
    item = space.set_edits(space.item("lexicons", space.save_lexicon("mine", LEXICON)), [GOOD])
    replace(space, quota=100).set_edits(item, [])
    assert space.lexicon("mine").edits == ()


@pytest.mark.parametrize("method", ["read_bytes", "rename", "unlink"])
def test_a_file_that_is_held_for_a_moment_is_waited_for(space, monkeypatch, method):
    item = space.item("lexicons", space.save_lexicon("mine", LEXICON))
    real, refused = getattr(Path, method), []

    def held_once(path, *args, **options):
        if path.suffix == ".parquet" and not refused:
            refused.append(path)
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return real(path, *args, **options)

    monkeypatch.setattr(Path, method, held_once)
    space.delete(space.item("lexicons", space.rename(space.set_edits(item, [BAD]), "new")))
    assert refused
    assert files(space) == {}


def test_a_stop_list_and_a_record_of_format_1_still_open():
    space = Workspace(ROOT / "tests" / "fixtures" / "stop-list-v1")
    saved = space.table("stoplists", "brands")
    assert (saved.frame["entry"].tolist(), saved.about["language"]) == (["무신사/NNP", "감독/NNG"], "ko")
    assert space.record("stoplists", "brands") == {"note": "브랜드"}


def test_versions_differ_where_the_clock_is_coarse_or_was_set_back(space):
    space.save_lexicon("mine", LEXICON)
    os.utime(space.root / "lexicons" / "k-mine.parquet", (4e9, 4e9))
    versions = [space.item("lexicons", "mine")]
    for threshold in (0.1, 0.2):
        versions.append(space.set_threshold(versions[-1], threshold))
    first, second, third = (item.version[1] for item in versions)
    assert first < second < third
