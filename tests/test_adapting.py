"""Starting from a lexicon, in Python, by command and as the app's job."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from handmade import counted, examples_of, part_of, sample, sample_lexicon, scored, tokens_of, weights_of
from test_commands import run  # noqa: F401

from kosac_core import Corpus, KosacError, build_lexicon, load_lexicon, read_corpus
from kosac_core.disk import BUNDLED
from kosac_core.learning.building import learn
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.settings import Settings
from kosac_core.messages import quiet
from kosac_core.scoring.scorer import Scorer
from kosac_ui.services.builds import BuildRequest
from kosac_ui.services.bundled import suits_bundled
from kosac_ui.services.changed_words import changed_words
from kosac_ui.services.workspace import Workspace


def word(number):
    return f"{chr(0xAC00 + 56 * number)}{chr(0xAC01 + 56 * number)}/VA"


GOOD, BAD, FILLER = ([word(n) for n in range(first, first + 60)] for first in (0, 60, 120))
TRUE = dict.fromkeys(GOOD, 2.0) | dict.fromkeys(BAD, -2.0)


def made(size, seed, *, positive=0.5, words=60):
    """Texts of one word that gives the label, and two that mean nothing."""
    random = np.random.default_rng(seed)
    y = (random.random(size) < positive).astype(int)
    return examples_of([[random.choice((BAD, GOOD)[n][:words]), *random.choice(FILLER, 2)] for n in y], y)


def balanced(lexicon, test):
    names = np.array(Scorer(lexicon).score(test.tokens).names(among=np.isin(lexicon.labels, test.labels)))
    return np.mean([(names[test.y == n] == label).mean() for n, label in enumerate(test.labels)])


@pytest.mark.parametrize("positive", [0.5, 0.9])
def test_a_good_start_is_kept(positive):
    train, test = made(100, 0, positive=positive), made(500, 1)
    adapted = learn(train, Settings(), start=scored(TRUE))
    assert balanced(learn(train, Settings(fit=True)), test) < 0.8
    assert balanced(adapted, test) > 0.985
    assert adapted.details["adapted"]["start_share"] > 0.6


def test_a_wrong_start_is_dropped():
    wrong = scored({entry: -weight for entry, weight in TRUE.items()})
    adapted = learn(made(300, 0, words=10), Settings(), start=wrong)
    assert balanced(adapted, made(500, 1, words=10)) > 0.985
    assert adapted.details["adapted"]["start_share"] < 0.02


def test_a_start_gets_no_credit_for_texts_that_it_has_seen():
    train = made(400, 0, words=10)
    rows = [
        [*train.tokens.of(row), word(180 + int(train.y[row]))] if row < 300 else train.tokens.of(row)
        for row in range(400)
    ]
    train, start = examples_of(rows, train.y), scored({word(180): -2.0, word(181): 2.0})
    shares = [
        learn(train, Settings(), start=replace(start, seen=seen)).details["adapted"]["start_share"]
        for seen in (None, np.sort(train.hashes[:300]))
    ]
    assert shares[0] > 0.1 > shares[1]


def test_settings_that_no_ngram_passes_leave_the_start():
    assert balanced(learn(made(60, 0), Settings(min_freq=10_000), start=scored(TRUE)), made(200, 1)) > 0.95


def test_two_parts_that_each_know_half_beat_both():
    start, train, test = scored({entry: TRUE[entry] for entry in GOOD[10:] + BAD[10:]}), made(300, 0), made(500, 1)
    parts = balanced(start, test), balanced(learn(train, Settings(fit=True)), test)
    assert balanced(learn(train, Settings(), start=start), test) > max(parts) + 0.03


def test_counts_are_the_corpus_own_and_both_parts_are_remembered():
    train = made(100, 0)
    start = counted({GOOD[0]: (5, 900), "밖/NNG": (700, 3)}, credit="By others.", seen=np.array([7], dtype=np.uint64))
    adapted = learn(train, Settings(), start=start)
    uses = sum(train.tokens.of(row).count(GOOD[0]) for row in range(100))
    assert adapted.freq[adapted.find("밖/NNG")] == 0
    assert adapted.freq[adapted.find(GOOD[0])] == (uses if uses > 1 else 0)
    assert adapted.credit == "By others."
    assert set(adapted.seen) == {7, *train.hashes}


def with_neutral(neutral):
    rows = {entry: [-weight / 2, -2.0, weight / 2] for entry, weight in TRUE.items()} | neutral
    weights = np.array(list(rows.values()))
    return counted(dict.fromkeys(rows, (0, 0, 0)), ("NEG", "NEU", "POS"), weights=weights, kind="fitted", damped=True)


def test_neutral_verdicts_outlast_a_corpus_without_them():
    adapted = learn(made(300, 0), Settings(), start=with_neutral({"회의/NNG": [0, 2.0, 0]}))
    assert Scorer(adapted).score(tokens_of(["회의/NNG", GOOD[0], BAD[0]])).names() == ["NEU", "POS", "NEG"]


def test_a_field_that_the_start_calls_neutral_gets_verdicts():
    start, test = with_neutral({entry: [0, 9.0, 0] for entry in FILLER}), made(300, 1)
    assert set(Scorer(start).score(test.tokens).names()) == {"NEU"}
    assert Scorer(learn(made(300, 0), Settings(), start=start)).score(test.tokens).names().count("NEU") < 60


def test_changed_words_are_those_that_the_corpus_contradicts_or_adds():
    start = scored({**{entry: TRUE[entry] for entry in GOOD[:7] + BAD[:8]}, GOOD[0]: -2.0})
    changed = changed_words(learn(made(600, 0, words=8), Settings(), start=start)).set_index("entry")
    assert set(changed.index[:2]) == {GOOD[0], GOOD[7]}
    assert changed.loc[GOOD[0], "change"] in ("reversed", "weakened")
    assert changed.loc[GOOD[0], "before"] == -2
    assert changed.loc[GOOD[7], "change"] == "new"
    assert not set(changed.index) & {*GOOD[1:7], *BAD}


@pytest.mark.parametrize("y", [[0, 1], [0, 1, 1], [0, 0, 1, 1, 1]])
def test_a_handful_of_texts_keeps_the_start(y):
    train = examples_of([[(BAD, GOOD)[label][n], FILLER[n]] for n, label in enumerate(y)], y)
    assert balanced(learn(train, Settings(), start=scored(TRUE)), made(200, 1)) > 0.9


def test_it_is_one_ordinary_lexicon_with_the_start_edits(tmp_path):
    start = with_edits(sample_lexicon(), [Edit("set", ("영화/NNG",), "NEG", 3.0)])
    adapted = build_lexicon(part_of(sample(), slice(0, 150)), start_from=start)
    adapted.save(tmp_path / "a.parquet")
    again = load_lexicon(tmp_path / "a.parquet")
    assert again == adapted
    assert (again.edits, again.start, again.start_from) == (start.edits, start.base, "sample-ko")
    assert weights_of(again)["영화/NNG"] == pytest.approx(-3)


def test_a_start_that_cannot_suit_is_refused():
    with pytest.raises(KosacError, match="another language"):
        build_lexicon(sample("en"), start_from=sample_lexicon())
    with pytest.raises(KosacError, match="has the labels a, b"):
        build_lexicon(Corpus.from_texts(["좋다", "싫다"], ["a", "b"]), start_from=sample_lexicon())


def test_the_bundled_lexicon_is_no_start_for_its_own_texts_or_other_labels():
    assert suits_bundled(sample())
    assert not suits_bundled(read_corpus(BUNDLED / "everyday-ko.tsv"))
    assert not suits_bundled(Corpus.from_texts(["좋다", "싫다"], ["a", "b"]))


def test_the_command_says_when_a_build_is_worse_and_adapting_fixes_it(run):  # noqa: F811
    part = part_of(sample(), slice(0, 120))
    part.texts.to_frame("text").assign(label=part.labels).to_csv("few.csv", index=False)
    said = run("build few.csv -o counts.parquet").err
    assert "for reviews" in said
    assert "It did worse than the bundled lexicon. Add --start-from reviews" in said
    assert "for reviews" in run("build few.csv -o adapted.parquet --start-from reviews").err
    assert load_lexicon("adapted.parquet").start_from == "reviews"
    assert "for reviews" not in run("build few.csv -o untested.parquet --no-test").err
    assert "whole corpus in memory" in run("build few.csv -o x.parquet --stream --start-from reviews", 1).err


OLD, NEW = Edit("set", ("영화/NNG",), "NEG"), Edit("set", ("배송/NNG",), "POS")


def rebuilt(tmp_path, meanwhile, **options):
    """Replace the edited lexicon `mine`, doing something to the workspace while the build runs."""
    workspace, once = Workspace(tmp_path), threading.Lock()
    workspace.save_lexicon("mine", with_edits(sample_lexicon(), [OLD]))
    request = BuildRequest(workspace, sample(), Settings((1,)), "mine", replace=True, **options)
    built = request.run(lambda *_: once.acquire(blocking=False) and meanwhile(workspace), quiet)
    return workspace, built


@pytest.mark.parametrize(
    ("keep", "edits", "kept"), [("mine", [OLD, NEW], (OLD, NEW)), ("", [OLD, NEW], (NEW,)), ("mine", [], ())]
)
def test_edits_made_during_a_replace_build_are_kept(tmp_path, keep, edits, kept):
    workspace, built = rebuilt(tmp_path, lambda w: w.set_edits(w.item("lexicons", "mine"), edits), keep_edits_of=keep)
    assert (workspace.lexicon("mine").lengths, workspace.lexicon("mine").edits) == ([1], kept)
    assert built.evaluation.scorer.lexicon.edits == kept


def test_a_replace_build_spares_a_lexicon_that_took_the_name_meanwhile(tmp_path):
    other = replace(scored(TRUE), source="other")
    workspace, built = rebuilt(tmp_path, lambda w: w.save_lexicon("mine", other, overwrite=True))
    assert (built.name, workspace.lexicon("mine").source) == ("mine 2", "other")


def test_a_replace_build_spares_the_lexicon_under_its_new_name(tmp_path):
    workspace, built = rebuilt(tmp_path, lambda w: w.rename(w.item("lexicons", "mine"), "old"), keep_edits_of="mine")
    assert (built.name, built.lexicon.edits, workspace.lexicon("old").lengths) == ("mine", (OLD,), [1, 2, 3])
