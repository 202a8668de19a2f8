"""The command line, as a user types it."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT
from handmade import counts_of, sample, sample_lexicon, weights_of

from kosac_core import evaluate, load_lexicon
from kosac_ui.cli import main
from kosac_ui.services.workspace import Workspace


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in a folder that holds ko.tsv and en.tsv. Any exception but an exit fails the test."""
    for language in ("ko", "en"):
        shutil.copy(ROOT / "data" / f"sample-{language}.tsv", tmp_path / f"{language}.tsv")
    monkeypatch.chdir(tmp_path)

    def run(line, code=0):
        monkeypatch.setattr(sys, "argv", ["kosac-explorer", *line.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        printed = capsys.readouterr()
        assert stopped.value.code == code, printed.err
        return printed

    return run


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "kosac_ui", "--help"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    assert all(name in done.stdout for name in ("inspect", "build", "evaluate", "sweep", "score"))
    assert not any(name in done.stderr for name in ("pandas", "numpy", "streamlit", "kiwipiepy"))


def test_inspect(run):
    facts = json.loads(run("inspect ko.tsv --json").out)
    assert (facts["rows"], facts["skipped"], facts["labels"]) == (len(sample()), 0, sample().label_counts)
    assert (facts["text_column"], facts["label_column"]) == ("text", "label")
    assert "restaurant" in run("inspect en.tsv --text-column 1 --label-column topic").out
    assert list(json.loads(run("inspect en.tsv --labels POS=good,NEG= --json").out)["labels"]) != ["NEG", "POS"]


@pytest.mark.parametrize("options", ["-o out.csv", "-o out.xlsx", "-o out.parquet --stream", "-o out.parquet --fit"])
def test_build_gives_what_python_does(run, options):
    assert "entries written" in run(f"build ko.tsv {options}").out
    assert counts_of(load_lexicon(options.split()[1])) == counts_of(sample_lexicon(fit="--fit" in options))


def test_build_options(run):
    run("build ko.tsv -o out.parquet --ngrams 2 --min-freq 3 --min-prop 0.8 --pos VA --quick")
    frame = load_lexicon("out.parquet").to_frame()
    assert (set(frame["ngram"]), frame["freq"].min(), frame["max.prop"].min()) == ({2}, 3, 0.8)
    assert frame["entry"].str.contains("/VA").all()


def test_evaluate(run):
    assert json.loads(run("evaluate english en.tsv --json").out) == evaluate("english", sample("en")).to_dict()
    Workspace.owner().save_lexicon("from-the-app", sample_lexicon("en"))
    printed = run("evaluate from-the-app en.tsv --scoring greedy")
    Workspace.owner().delete(Workspace.owner().item("lexicons", "from-the-app"))
    assert "balanced_accuracy" in printed.out
    assert "--held-out" in printed.err


def test_sweep(run):
    rows = json.loads(run("sweep ko.tsv --scoring greedy --json").out)
    assert {row["knob"] for row in rows} == {"ngrams", "min_freq", "max_value_threshold", "pos_tag"}
    assert all(0 <= row["accuracy"] <= row["coverage"] <= 1 for row in rows)
    Path("test.csv").write_text("text,label\nA wonderful day out,POS\nA terrible day out,NEG\n")
    assert "accuracy_covered" in run("sweep en.tsv --test test.csv").out


def test_score(run):
    run("score reviews ko.tsv -o out.csv")
    frame = pd.read_csv("out.csv")
    assert list(frame) == ["text", "label", "topic", "date", "predicted", "polarity_score", "matches"]
    assert (frame["predicted"] == frame["label"]).mean() > 0.85


def test_convert_and_add(run):
    assert run("convert english -o words.tsv").err == ""
    assert re.search(r"changes \d+ of 400 verdicts", run("convert english -o counts.csv").err)
    run("build en.tsv -o part.csv --min-freq 1")
    run("add part.csv part.csv -o sum.csv --min-freq 4")
    doubled = {entry: (2 * neg, 2 * pos) for entry, (neg, pos) in counts_of(sample_lexicon("en")).items()}
    assert counts_of(load_lexicon("sum.csv")) == doubled


def test_convert_takes_a_file_for_each_label(run):
    Path("positive.txt").write_bytes("; Words\nCAFÉ\n".encode("cp1252"))
    Path("negative.txt").write_text("awful\n")
    run("convert positive.txt negative.txt -o both.parquet --encoding cp1252")
    assert weights_of(load_lexicon("both.parquet")) == {"café": 2, "awful": -2}


def test_convert_takes_the_categories_to_keep(run):
    Path("nrc.txt").write_text("good\tjoy\t1\ngood\tpositive\t1\nbad\tanger\t1\nbad\tnegative\t1\n")
    assert "Categories left out: anger, joy" in run("convert nrc.txt -o polar.parquet").err
    run("convert nrc.txt -o emotions.parquet --categories joy,anger")
    assert load_lexicon("emotions.parquet").labels == ("anger", "joy")


@pytest.mark.parametrize(
    "line",
    [
        "inspect cut.tsv",
        "build cut.tsv -o out.csv",
        "build cut.tsv -o out.csv --stream",
        "evaluate english cut.tsv",
        "score english cut.tsv -o out.csv",
    ],
)
def test_a_damaged_file_is_read_once_its_encoding_is_given(run, line):
    Path("cut.tsv").write_bytes(Path("en.tsv").read_bytes() + "It’s fine".encode() + b"\xe2\tPOS\n")
    assert "--encoding" in run(line, 1).err
    run(f"{line} --encoding utf-8")


def test_a_file_is_replaced_only_with_leave(run):
    Path("out.csv").write_text("precious")
    assert "--force" in run("build en.tsv -o out.csv", 1).err
    assert Path("out.csv").read_text() == "precious"
    run("build en.tsv -o out.csv --force")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("inspect absent.csv", "no file absent.csv"),
        ("inspect .", "not a folder"),
        ("inspect picture.csv", "picture"),
        ("inspect en.tsv --text-column absent", "absent"),
        ("inspect en.tsv --labels POS", "value=NAME"),
        ("inspect en.tsv --language fr", "ko or en"),
        ("build en.tsv -o en.tsv --force", "is the input"),
        ("build en.tsv -o out.doc", ".parquet"),
        ("build en.tsv -o en.tsv/out.csv", "Could not write"),
        ("build en.tsv -o out.dict", "Korean lexicon"),
        ("build en.tsv -o out.csv --ngrams one", "whole numbers"),
        ("build en.tsv -o out.csv --min-prop nan", "from 0 to 1"),
        ("build en.tsv -o out.csv --stream --fit", "whole corpus in memory"),
        ("build en.tsv -o out.csv --labels NEG=", "Every text has the label POS"),
        (f"build en.tsv -o {'x' * 300}.csv", "too long"),
        ("evaluate absent en.tsv", "no lexicon or file"),
        ("evaluate picture.csv en.tsv", "picture"),
        ("evaluate en.tsv english", "no file english"),
        ("evaluate english ko.tsv", "looks Korean"),
        ("evaluate english en.tsv --scoring best", "multiscale or greedy"),
        ("sweep en.tsv --test ko.tsv", "different languages"),
        ("score english en.tsv -o out.doc", ".xlsx"),
        ("add english english -o out.csv", "Only counted"),
        ("rebuild-reviews -o en.tsv", "already exists"),
        ("rebuild-reviews -o out.doc", ".parquet"),
    ],
)
def test_errors_name_their_cause_and_write_nothing(run, line, cause):
    Path("picture.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(100))
    printed = run(line, 1)
    assert (printed.out, list(Path().glob("out.*"))) == ("", [])
    assert cause in printed.err.partition("Error: ")[2]
