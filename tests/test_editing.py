"""Edits, blends and comparisons."""

import pytest
from handmade import counted, counts_of, sample, sample_lexicon, scored, weights_of
from hypothesis import given, settings
from hypothesis import strategies as st

from kosac_core import KosacError, SentimentAnalyzer, add_lexicons, blend
from kosac_core.evaluation.holdout import after_edits, held_out_evaluation
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.phrases import entries_for
from kosac_core.tokens.tokenizer import Tokenizer
from kosac_ui.services.comparing import compare

BASE = counted({"sick": (9, 1), "so sick": (5, 0), "tom": (0, 6), "tom hanks": (0, 5), "good": (1, 9)}, language="en")


def test_typed_phrases_become_entries():
    phrases = ["재미없다", "안 좋아요", "아깝/VA-I", "^^", " "]
    assert entries_for(phrases, Tokenizer()) == ("재미없/VA", "안/MAG 좋/VA", "아깝/VA", "^^/CHAR")
    with pytest.raises(KosacError, match="holds 1 to 5"):
        entries_for(["one two three four five six"], Tokenizer("en"))


def test_a_set_entry_speaks_alone_for_its_words():
    lexicon = with_edits(BASE, [Edit("set", ("sick", "lit"), "POS", 2)])
    assert SentimentAnalyzer(lexicon).predict(["so sick", "lit", "not lit"]) == ["POS", "POS", "NEG"]
    assert lexicon.to_frame().set_index("entry").loc["sick", "max.value"] == "POS"


def test_removing_and_excluding_leave_other_weights_alone():
    removed, excluded = (with_edits(BASE, [Edit(action, ("tom",))]) for action in ("remove", "exclude"))
    assert weights_of(removed) == pytest.approx({e: weight for e, weight in weights_of(BASE).items() if e != "tom"})
    assert SentimentAnalyzer(removed).predict(["tom", "tom hanks"]) == [None, "POS"]
    assert SentimentAnalyzer(excluded).predict(["tom", "tom hanks"]) == [None, None]


def test_edits_can_be_undone_and_carried_to_a_rebuild():
    edits = Edit("remove", ("good",)), Edit("set", ("good",), "NEG")
    lexicon = with_edits(BASE, edits)
    assert weights_of(lexicon)["good"] == -1
    assert with_edits(lexicon, edits[:1]).find("good") is None
    assert with_edits(lexicon, []) is BASE
    assert weights_of(with_edits(sample_lexicon("en"), lexicon.edits))["good"] == -1


def test_a_lexicon_can_be_emptied():
    lexicon = with_edits(BASE, [Edit("remove", tuple(counts_of(BASE)))])
    assert lexicon.to_frame().empty
    assert SentimentAnalyzer(lexicon).analyze("not good").label is None


ENTRIES = ["좋/VA", "없/VA", "안/MAG", "않/VX", "너무/MAG", "좋/VA 어요/EF", "없는말/NNG", "어요/CHAR"]
chosen = st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=2, unique=True).map(tuple)
edits = st.lists(
    st.builds(Edit, st.sampled_from(["remove", "exclude"]), chosen)
    | st.builds(Edit, st.just("set"), chosen, st.sampled_from(["POS", "NEG"]), st.just(3.0)),
    max_size=3,
)


@pytest.fixture(scope="module", params=[False, True])
def evaluation(request):
    return held_out_evaluation(sample_lexicon(fit=request.param), sample())


@settings(max_examples=25)
@given(edits, edits)
def test_scoring_only_the_touched_texts_equals_scoring_all(evaluation, first, second):
    for step in (first, second):
        evaluation = after_edits(evaluation, tuple(step))
        whole = evaluation.scorer.score(evaluation.examples.tokens)
        assert evaluation.scores.logits == pytest.approx(whole.logits)
        assert (evaluation.scores.matches == whole.matches).all()


def test_a_blend_is_a_weighted_sum_over_the_shared_labels():
    first = counted({"a": (1, 50, 3), "b": (3, 0, 1)}, ("NEG", "None", "POS"), language="en", credit="First.")
    blended = blend(first, scored({"a": -2, "c": 1}, language="en"), 0.25)
    assert (blended.labels, blended.credit) == (("NEG", "POS"), "First.")
    assert weights_of(blended) == pytest.approx({"a": 0.25 * 0.693147 - 1.5, "b": -0.25 * 0.693147, "c": 0.75})


@pytest.mark.parametrize("fit", [False, True])
def test_a_blend_at_either_end_is_that_part(fit):
    part, texts = sample_lexicon("en", fit=fit), sample("en").texts[:60]
    for blended in blend(part, BASE, 1), blend(BASE, part, 0):
        assert SentimentAnalyzer(blended).predict(texts) == SentimentAnalyzer(part).predict(texts)


@pytest.mark.parametrize(
    ("combine", "cause"),
    [
        (lambda: blend(BASE, BASE, 2), "from 0 to 1"),
        (lambda: blend(BASE, counted({"좋/VA": (1, 2)})), "different languages"),
        (lambda: blend(BASE, counted({"a": (1, 2)}, ("x", "y"), language="en")), "fewer than two labels"),
        (lambda: add_lexicons([BASE, scored({"a": 1}, language="en")]), "Only counted"),
    ],
)
def test_what_cannot_be_combined_is_explained(combine, cause):
    with pytest.raises(KosacError, match=cause):
        combine()


def test_a_comparison_finds_the_entries_that_flip():
    frame = compare(BASE, counted({"sick": (1, 9), "good": (1, 9), "lag": (16, 0)}, language="en")).set_index("entry")
    assert frame.index[frame["flips"]].tolist() == ["sick"]
    assert frame.index[frame["label_a"].isna()].tolist() == ["lag"]
