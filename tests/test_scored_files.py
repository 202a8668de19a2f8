"""Scoring a whole file, in Python and by command, and keeping it in the workspace."""

import datetime
import json
import shutil
from decimal import Decimal

import pandas as pd
import pytest
from conftest import ROOT
from handmade import scored
from typer.testing import CliRunner

from kosac_core import KosacError, limits
from kosac_core.formats.sheets import table_bytes
from kosac_core.lexicon.editing import with_threshold
from kosac_core.reading import Upload, read_table
from kosac_core.scoring.scorer import Scorer
from kosac_core.topics.scored import score_file, score_table
from kosac_ui.cli.commands import app
from kosac_ui.services import scored_files
from kosac_ui.services.workspace import Workspace

LEXICON = scored({"good": 2, "bad": -2}, language="en")
FILE = """id,review,price,predicted
007,good delivery,10,x
008,,20,x
009,NA,,x
010,"bad box, bad delivery",40,x
011,배송이 정말 good,50,x
"""


def upload(text=FILE):
    return Upload("file.csv", text.encode())


def test_every_row_comes_back_and_one_without_a_verdict_has_no_score():
    frame = score_file(upload(), LEXICON, text_column="review")
    assert list(frame) == ["id", "review", "price", "predicted", "predicted_new", "polarity_score", "matches"]
    assert frame["id"].tolist() == ["007", "008", "009", "010", "011"] and frame["price"].sum() == 120
    assert frame["predicted_new"].fillna("").tolist() == ["POS", "", "", "NEG", ""]
    assert frame["polarity_score"].notna().tolist() == [True, False, False, True, False]
    assert [note.split(",")[0] for note in frame.attrs["notes"]] == [
        "Rows with no text",
        "Texts in another language than the lexicon's",
    ]


def test_a_dataframe_keeps_its_index_and_types():
    frame = pd.DataFrame({"review": ["good", "bad"], "day": pd.to_datetime(["2025-07-20", None])}, index=[7, 3])
    pd.testing.assert_frame_equal(score_file(frame, LEXICON, text_column="review").iloc[:, :2], frame)


def test_the_threshold_is_the_lexicons_unless_one_is_given():
    strict, frame = with_threshold(LEXICON, 0.9), pd.DataFrame({"review": ["good"]})
    assert [score_file(frame, strict, threshold=given)["predicted"][0] for given in (None, 0)] == ["NEG", "POS"]


def test_an_overlong_text_keeps_its_row():
    frame = score_file(upload(f"id,review\n1,good\n2,{'good ' * limits.TEXT_CHARS}\n"), LEXICON)
    assert frame["predicted"].notna().tolist() == [True, False] and "get no verdict" in frame.attrs["notes"][0]


def test_a_file_wholly_in_the_other_language_is_refused():
    with pytest.raises(KosacError, match="Korean"):
        score_file(upload("id,review\n1,정말 좋아요\n"), LEXICON)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def test_score_gives_json_values_back_as_they_were(run, tmp_path):
    records = [{"review": "a really good one", "n": 1, "ok": True, "tags": ["a"], "id": "01"}]
    records.append({"review": "an awful one", "n": None, "ok": False, "tags": [], "id": "02"})
    (tmp_path / "in.json").write_text(json.dumps(records), encoding="utf-8")
    run("score english in.json -o out.json")
    back = json.loads((tmp_path / "out.json").read_bytes())
    assert json.dumps([{name: row[name] for name in records[0]} for row in back]) == json.dumps(records)
    assert [row["predicted"] for row in back] == ["POS", "NEG"]


def test_topics_by_command(run, tmp_path):
    (tmp_path / "in.csv").write_bytes(
        "번호,리뷰\n1,\n2,배송은 빨랐는데 포장이 엉망이에요\n3,택배가 너무 느려요\n".encode("cp949")
    )
    (tmp_path / "t.csv").write_text('topic,words\n배송,"배송, 택배"\n포장,포장\n', encoding="utf-8")
    printed = json.loads(run("topics reviews in.csv -o out.csv --topics t.csv --json --encoding cp949 --language ko"))
    assert printed[0] == {
        "topic": "배송",
        "words": ["배송", "택배"],
        "mentions": 2,
        "praise": 1,
        "complaints": 1,
        "neutral": 0,
    }
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written) == ["row", "topic", "quote", "predicted", "polarity_score"]
    assert written[["row", "topic", "predicted"]].to_numpy().tolist() == [
        [2, "배송", "POS"],
        [2, "포장", "NEG"],
        [3, "배송", "NEG"],
    ]
    run("topics reviews in.csv -o out.html --save-topics saved.xlsx")
    run("topics reviews in.csv -o out.xlsx --topics saved.xlsx")
    assert "택배가 너무 느려요" in (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "택배가 너무 느려요" in str(pd.read_excel(tmp_path / "out.xlsx", None, engine="calamine"))
    for output, cause in (("t.csv --force", "is the input"), ("out.docx", "End the file name")):
        with pytest.raises(KosacError, match=cause):
            run(f"topics reviews in.csv --topics t.csv -o {output}")


TYPED = pd.DataFrame(
    {
        "review": ["good ", "bad"],
        "mixed": [datetime.date(2025, 7, 20), "007"],
        "nested": [[1, {"a": None}], Decimal("1.10")],
        "moment": pd.to_datetime(["2025-07-20 13:05", None]),
        "large": pd.array([2**60 + 1, None], dtype="Int64"),
        "": [1.5, 2.0],
    }
)


def test_a_kept_file_gives_the_same_cells_after_a_restart(tmp_path):
    table = read_table(TYPED)
    name = scored_files.keep_file(Workspace(tmp_path / "a"), "shop", scored_files.as_stored(table, "review")).name
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    workspace = Workspace(tmp_path / "b")
    back = scored_files.as_table(scored_files.open_file(workspace, name).saved, name)
    assert table_bytes(back.original(), ".json") == table_bytes(table.original(), ".json")
    assert back.original().iloc[0].tolist() == TYPED.iloc[0].tolist()
    assert scored_files.keep_file(workspace, "again", scored_files.as_stored(table, "review")).name == name
    score_table(Scorer(LEXICON), back, "review", cache_dir=workspace.cache_dir)
    workspace.delete(workspace.item("scored", name))
    assert not list(workspace.root.glob("*/*"))


def test_an_edit_drawn_before_another_is_refused(tmp_path):
    workspace = Workspace(tmp_path)
    name = scored_files.change_record(workspace, scored_files.sample_file("en"), topics={"a": ["a"]})
    drawn = scored_files.open_file(workspace, name)
    scored_files.change_record(workspace, drawn, topics={"b": ["b"]})
    with pytest.raises(KosacError, match="Nothing was done"):
        scored_files.change_record(workspace, drawn, topics={"c": ["c"]})
    assert workspace.record("scored", name) == {"topics": {"b": ["b"]}}


def test_files_and_topics_of_format_1_open():
    workspace = Workspace(ROOT / "tests" / "fixtures" / "topics-v1")
    file = scored_files.open_file(workspace, "shop")
    assert scored_files.as_table(file.saved, file.name).original().iloc[0].tolist() == TYPED.iloc[0].tolist()
    assert file.record["topics"] == scored_files.saved_topics(workspace, "mine") == {"배송": ["배송", "택배"]}
