"""The user's own SQL."""

import pytest
from test_browsing import BROWSER, EDITED

from kosac_core import KosacError, limits
from kosac_ui.services import sandbox
from kosac_ui.services.browsing import View
from kosac_ui.services.queries import column_names, query_table, starting_query
from kosac_ui.services.sandbox import run_sql

TABLE = query_table(BROWSER, View())
ENDLESS = "WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n FROM t) SELECT count(*) FROM t"


@pytest.mark.parametrize("browser", [BROWSER, EDITED])
@pytest.mark.parametrize(
    "view",
    [
        View("impact", (1,), 35, hide_common=True),
        View("log-odds", (1, 2), 2, 0.5, ("VA",), "재미없다"),
        View("weight", checked=False),
    ],
)
def test_the_sql_shown_gives_the_view(browser, view):
    table = query_table(browser, view)
    frame, cut = run_sql(table, starting_query(browser, view, "NEG", 10))
    assert sorted(frame["entry"]) == sorted(browser.entries(view, "NEG", 10)[0]["entry"]) != []
    assert (frame["score"].is_monotonic_decreasing, cut) == (True, False)
    assert table.column_names == column_names(browser)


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
    assert run_sql(TABLE, sql)[0].values.tolist() == rows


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
    with pytest.raises(KosacError, match="one SELECT|cannot be read|one table"):
        run_sql(TABLE, sql.format(file=file.as_posix()))
    assert ([*tmp_path.iterdir()], file.read_text()) == ([file], "a\nhidden\n")


def test_a_value_that_cannot_be_shown_is_explained():
    with pytest.raises(KosacError, match="Cast it"):
        run_sql(TABLE, "SELECT 'infinity'::DATE")


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("SELECT entry FROM lexicon WHERE max.prop > 0.9", 'Write "max.prop" in double quotes'),
        ("SELECT * FROM reviews", "Write FROM lexicon"),
        ('SELECT * FROM lexicon WHERE "max.value" = "부정"', "no column called 부정.*entry, ngram"),
        ("SELECT * FROM lexicon WHERE entry = ‘좋/VA’", "straight quotes"),
        ("SELECT ngram, count(*) FROM lexicon", "after GROUP BY"),
        ("SELECT average(freq) FROM lexicon", "no function"),
        ("SELECT * FORM lexicon", "cannot be read as SQL"),
    ],
)
def test_a_mistake_gets_a_hint_and_keeps_duckdbs_message(sql, hint):
    with pytest.raises(KosacError, match=hint) as raised:
        run_sql(TABLE, sql)
    assert "Error" in raised.value.__notes__[0]
    assert "Error" not in str(raised.value)


def test_sql_is_limited_in_rows_and_time(monkeypatch):
    frame, cut = run_sql(TABLE, "SELECT unnest(range(20000))")
    assert (len(frame), cut) == (limits.SQL_ROWS, True)
    monkeypatch.setattr(limits, "SQL_SECONDS", 1)
    with pytest.raises(KosacError, match="was stopped"):
        run_sql(TABLE, ENDLESS)


def test_the_memory_limit_alone_stops_a_query(monkeypatch):
    """The query is one that succeeds with more memory, and it has all the time that it needs."""
    sql = "SELECT max(length(reverse(repeat(entry, 2500000)))) FROM lexicon"
    monkeypatch.setattr(limits, "SQL_SECONDS", 600)
    assert run_sql(TABLE, sql)[0].values.tolist() == [[2_500_000 * len("재미없/VA 다/EF")]]
    monkeypatch.setattr(limits, "SQL_BYTES", 250 * limits.MB)
    assert len(run_sql(TABLE, "SELECT entry FROM lexicon")[0]) == len(TABLE)
    with pytest.raises(KosacError, match="too much memory"):
        run_sql(TABLE, sql)


def test_a_slow_start_is_not_taken_from_the_querys_time(monkeypatch, tmp_path):
    slow = tmp_path / "slow.py"
    slow.write_text(
        f"import runpy, time; time.sleep(3); runpy.run_path({str(sandbox._WORKER)!r}, run_name='__main__')", "utf-8"
    )
    monkeypatch.setattr(sandbox, "_WORKER", slow)
    monkeypatch.setattr(limits, "SQL_SECONDS", 2.5)
    assert run_sql(TABLE, "SELECT 1")[0].values.tolist() == [[1]]
