"""Scoring a whole file: every row kept, and sentiment by group and date."""

import datetime

import pandas as pd
import pytest
from handmade import scored

from kosac_core import KosacError, limits
from kosac_core.formats.sheets import table_bytes
from kosac_core.reading import Upload, read_table
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.scored import parse_dates, score_table

SCORER = Scorer(scored({"good": 2, "bad": -2}, language="en"))
FILE = """id,review,shop,day,predicted
007,good,north,2025-01-05,x
008,,north,2025-01-20,x
009,NA,south,2025-06-01,x
010,bad bad,south,2025-06-02,x
011,good,south,,x
"""


def score(text=FILE):
    return score_table(SCORER, read_table(Upload("file.csv", text.encode())), "review")


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".json", ".jsonl"])
def test_every_row_and_column_comes_back(suffix):
    result = score()
    back = read_table(Upload(f"out{suffix}", table_bytes(result.results(), suffix))).frame
    assert back.iloc[:, :5].equals(result.table.frame)
    assert list(back)[5:] == ["predicted_new", "polarity_score", "matches"]
    assert back["predicted_new"].tolist() == ["POS", "", "", "NEG", "POS"]
    assert back["matches"].tolist() == ["1", "0", "0", "2", "1"]


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_typed_cells_keep_their_types(suffix):
    frame = pd.DataFrame({"review": ["good", "bad"], "day": [datetime.date(2025, 7, 20), None], "n": [1.5, 2]})
    table = read_table(Upload(f"in{suffix}", table_bytes(frame, suffix)))
    back = read_table(
        Upload(f"out{suffix}", table_bytes(score_table(SCORER, table, "review").results(typed=True), suffix))
    )
    assert back.typed.iloc[:, :3].equals(table.typed)


def test_groups_dates_and_drivers():
    result = score()
    assert (result.date_columns, result.group_columns[0]) == (["day"], "shop")
    assert result.groups("day").tolist() == ["2025-01", "2025-01", "2025-06", "2025-06", ""]
    shops = result.by_group(result.groups("shop"))
    assert shops[["group", "texts", "label_0", "label_1"]].values.tolist() == [["south", 3, 1, 1], ["north", 2, 0, 1]]
    assert result.drivers()[["entry", "pull"]].values.tolist() == [["good", 0.8], ["bad", -0.8]]
    north = (result.groups("shop") == "north").to_numpy()
    assert result.drivers(north, ~north)["pull"].tolist() == pytest.approx([4 / 3, 1 / 3])
    assert result.rows_with("good").tolist() == [True, False, False, False, True]


def test_dates_written_year_first():
    days = ["2025-07-20", "2025.7.20.", "25.07.20", "2025년 7월 20일", "2025/07/20 13:05", "20250720", "2025. 7. 20"]
    assert set(parse_dates(pd.Series(days))) == {pd.Timestamp("2025-07-20")}
    assert (
        parse_dates(pd.Series(["01/02/2024", "2025-13-01", "", "12345678", "200011", "2025-11", "20.5"])).isna().all()
    )


def test_an_overlong_text_keeps_its_row():
    result = score(f"id,review\n1,good\n2,{'good ' * limits.TEXT_CHARS}\n")
    assert result.scores.names() == ["POS", None]
    assert "get no verdict" in str(result.notes)


def test_a_file_with_no_match_or_no_other_column():
    result = score("review\nnothing here\nnor here\n")
    assert (result.date_columns, result.group_columns, len(result.drivers())) == ([], [], 0)


def test_the_other_language_is_refused():
    with pytest.raises(KosacError, match="looks Korean"):
        score("id,review\n1,정말 좋아요\n")
