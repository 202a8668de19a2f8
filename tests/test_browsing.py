"""Ranked views, search, the evidence behind an entry, and the user's own SQL."""

import math

import numpy as np
import pytest
from handmade import counted, sample, sample_lexicon, scored
from scipy import stats

from kosac_core import KosacError, limits
from kosac_core.tokens.cache import tokenize_corpus
from kosac_core.tokens.display import written_form
from kosac_ui.services.browsing import RANKINGS, Browser, View, opening_view
from kosac_ui.services.evidence import concordance, in_context, related
from kosac_ui.services.sandbox import run_sql

COUNTS = {
    "재미없/VA": (40, 2),
    "재미없/VA 다/EF": (9, 0),
    "최악/NNG": (30, 0),
    "영화/NNG": (100, 300),
    "최고/NNG": (3, 90),
    "좋/VA": (20, 150),
    "안/MAG 좋/VA": (12, 3),
    "(/SSO": (1, 5),
}
BROWSER = Browser(counted(COUNTS))


def shown(label=None, **filters):
    return BROWSER.entries(View(**filters), label, 100)[0]["entry"].tolist()


def log_odds(own, other, own_total, other_total):
    """Monroe, Colaresi and Quinn's z-score."""
    prior, all_priors = 0.02 * (own + other), 0.02 * (own_total + other_total)
    first, second = (
        (n + prior) / (total + all_priors - n - prior) for n, total in ((own, own_total), (other, other_total))
    )
    return math.log(first / second) / math.sqrt(1 / (own + prior) + 1 / (other + prior))


ORACLES = {
    "max.prop": lambda k, o, *_: k / (k + o),
    "lower bound": lambda k, o, *_: stats.binomtest(k, k + o).proportion_ci(method="wilson").low,
    "log-odds": log_odds,
    "G²": lambda k, o, *totals: 2 * (k + o) * stats.entropy([k, o], totals),
    "weight": lambda k, o, ks, os: math.log((k * (ks + os) / (2 * ks) + 1) / (o * (ks + os) / (2 * os) + 1)),
}


@pytest.mark.parametrize("ranking", RANKINGS)
@pytest.mark.parametrize(("label", "order"), [("NEG", 1), ("POS", -1)])
def test_rankings_agree_with_their_formulas(ranking, label, order):
    frame, found = BROWSER.entries(View(ranking), label, 100)
    totals = np.sum(list(COUNTS.values()), axis=0)[::order]
    expected = [ORACLES[ranking](*COUNTS[entry][::order], *totals) for entry in frame["entry"]]
    assert found == 4
    assert frame["score"].tolist() == pytest.approx(expected, rel=1e-5)
    assert frame["score"].is_monotonic_decreasing


def test_ties_go_by_frequency_and_filters_are_inclusive():
    assert shown("NEG")[:2] == ["최악/NNG", "재미없/VA 다/EF"]
    assert shown("NEG", ngrams=(2,), min_freq=15, min_prop=0.8) == ["안/MAG 좋/VA"]
    assert shown(tags=("MAG", "EF")) == ["안/MAG 좋/VA", "재미없/VA 다/EF"]
    page, found = BROWSER.entries(View(), "NEG", 2, 2)
    assert (page["entry"].tolist(), found) == (shown("NEG")[2:], 4)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("재미없다", "재미없/VA"),
        ("재미", "재미없/VA"),
        ("안 좋아요", "안/MAG 좋/VA"),
        ("좋/VA", "좋/VA"),
        ("(", "(/SSO"),
    ],
)
def test_search_finds_entries_from_ordinary_words(typed, first):
    assert shown(search=typed)[0] == first


@pytest.mark.parametrize("typed", ["'; DROP TABLE lexicon; --", "\\", "[a-", "$limit", "\ud800", "가" * 5000])
def test_search_text_is_only_text(typed):
    assert shown(search=typed) == []


@pytest.mark.parametrize("labels", [("None", "0"), ("freq", "FREQ"), ('a"b', "it's"), ("$limit", "{k}"), ("$x", "?")])
def test_any_labels_can_be_browsed(labels):
    browser = Browser(counted(COUNTS, labels))
    for ranking in RANKINGS:
        assert browser.entries(View(ranking), labels[0], 10)[1] == 4
    assert len(browser.term_map(View())) == len(COUNTS)


@pytest.mark.parametrize(
    "make", [sample_lexicon, lambda: sample_lexicon("en", fit=True), lambda: scored({"좋/VA": 1, "싫/VA": -1})]
)
def test_every_kind_of_lexicon_opens_on_both_labels(make):
    browser, view = Browser(make()), opening_view(make())
    assert all(browser.entries(view, label, 25)[1] for label in ("NEG", "POS"))
    assert browser.term_map(view)["lean"].between(-1, 1).all()


def test_readings():
    entries = ["재미없/VA", "안/MAG 좋/VA", "좋/VA 었/EP 다/EF", "나쁘/VA ㄴ/ETM", "짐 캐리/NNP", "not good"]
    assert [written_form(entry) for entry in entries] == [
        "재미없다",
        "안 좋다",
        "좋았다",
        "나쁜",
        "짐 캐리",
        "not good",
    ]


def test_related_entries():
    assert related(BROWSER.lexicon, "좋/VA")[0]["entry"].tolist() == ["안/MAG 좋/VA"]
    assert related(BROWSER.lexicon, "안/MAG 좋/VA")[1]["entry"].tolist() == ["좋/VA"]


def test_a_concordance_has_a_line_for_every_count():
    lexicon, examples = sample_lexicon(fit=True), tokenize_corpus(sample())
    for row in range(0, len(lexicon), 97):
        lines = concordance(examples, lexicon.entries[row].as_py())
        assert lines["label"].value_counts(sort=False).tolist() == lexicon.counts[row].tolist()
    assert set(in_context(examples, concordance(examples, "배송/NNG"))["match"]) == {"배송"}
    assert in_context(examples, concordance(examples, "없는말/NNG")).empty


def test_the_sql_shown_gives_the_view():
    view = View("log-odds", (1, 2), 2, 0.5, ("VA",), "재미없다")
    frame, cut = run_sql(BROWSER.table, BROWSER.sql(view, "NEG", 10))
    assert (frame["entry"].tolist(), cut) == (["재미없/VA", "재미없/VA 다/EF"], False)


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        (
            "WITH t AS (FROM lexicon) SELECT ngram, sum(freq) FROM t GROUP BY ALL ORDER BY 1; -- sums",
            [[1, 741], [2, 24]],
        ),
        ("SELECT a.freq, b.freq FROM lexicon a, lexicon b WHERE a.entry = '좋/VA' AND b.freq = 6; -- 좋다", [[170, 6]]),
    ],
)
def test_ordinary_sql_runs(sql, rows):
    assert run_sql(BROWSER.table, sql)[0].values.tolist() == rows


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT * FROM read_csv('{file}')",
        "SELECT * FROM '{file}'",
        "COPY lexicon TO '{file}'",
        "ATTACH '{file}.db'",
        "SET threads = 8",
        "SELECT current_setting('home_directory')",
        "SELECT * FROM pg_settings",
        "LOAD json",
        "SELECT 1; SELECT 2",
        "SELEC 1",
        "",
    ],
)
def test_sql_cannot_leave_the_lexicon(sql, tmp_path):
    file = tmp_path / "private.csv"
    file.write_text("a\nhidden\n")
    with pytest.raises(KosacError, match="one SELECT|DuckDB says"):
        run_sql(BROWSER.table, sql.format(file=file.as_posix()))
    assert ([*tmp_path.iterdir()], file.read_text()) == ([file], "a\nhidden\n")


def test_a_value_that_cannot_be_shown_is_explained():
    with pytest.raises(KosacError, match="Cast it"):
        run_sql(BROWSER.table, "SELECT 'infinity'::DATE")


def test_sql_is_limited_in_rows_time_and_memory(monkeypatch):
    frame, cut = run_sql(BROWSER.table, "SELECT unnest(range(20000))")
    assert (len(frame), cut) == (limits.SQL_ROWS, True)
    with pytest.raises(KosacError, match="(?i)memory|stopped"):
        run_sql(BROWSER.table, "SELECT repeat(entry, 20000000) FROM lexicon")
    monkeypatch.setattr(limits, "SQL_SECONDS", 1)
    with pytest.raises(KosacError, match="was stopped"):
        run_sql(BROWSER.table, "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t")
