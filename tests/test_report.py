"""The report, and the commands that measure: what it says can be run, and gives its figures again."""

import html
import io
import json
import re
import shlex
import zipfile
from dataclasses import replace

import pytest
from conftest import ROOT
from handmade import part_of, sample
from typer.testing import CliRunner

from kosac_core import Corpus, build_lexicon, load_lexicon
from kosac_core.evaluation.folds import cross_validate
from kosac_core.evaluation.holdout import held_out_evaluation
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits, with_threshold
from kosac_ui.cli.commands import app
from kosac_ui.language import speaking
from kosac_ui.panels.report import report_html
from kosac_ui.services.reproducing import CITATION, Study, command_line
from kosac_ui.services.workspace import Workspace


def run(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def written(study, with_files):
    with speaking("en"):
        return report_html(study, with_files=with_files)


def commands(report):
    lines = "\n".join(re.findall(r"<pre>(kosac-explorer .*?)</pre>", report, re.DOTALL))
    return [shlex.split(line)[1:] for line in html.unescape(lines).splitlines()]


def saved_study(name, labels=None, adapted=False):
    workspace, corpus = Workspace.owner(), part_of(sample("en"), slice(150))
    corpus = Corpus.from_texts(corpus.texts, corpus.labels)
    corpus = workspace.corpus(workspace.save_corpus(name, replace(corpus, labels=corpus.labels.replace(labels or {}))))
    start = build_lexicon(part_of(sample("en"), slice(300, None))) if adapted else None
    lexicon = build_lexicon(corpus, ngrams=[1, 2], start_from=start)
    edits = [Edit("set", ("the",), lexicon.labels[0], 2.0), Edit("exclude", ("<b>",))]
    lexicon = with_threshold(with_edits(lexicon, edits), -0.25)
    workspace.save_lexicon(name, lexicon)
    folds = cross_validate(lexicon, corpus, folds=3, seed=9)
    return Study(name, lexicon, corpus, held_out_evaluation(lexicon, corpus), folds)


@pytest.mark.parametrize(
    ("name", "with_files", "options"),
    [
        ("카페 리뷰 (R&D's)", False, {}),
        ('100% "real" $5', False, {"labels": {"POS": "5", "NEG": "3"}}),
        ("adapted", True, {"adapted": True}),
    ],
)
def test_the_reports_commands_give_its_figures_and_its_lexicon_again(name, with_files, options, tmp_path, monkeypatch):
    study = saved_study(name, **options)
    report = written(study, with_files)
    if with_files or not study.has_plain_names:
        zipfile.ZipFile(io.BytesIO(study.archive(report))).extractall(tmp_path)
        monkeypatch.setenv("KOSAC_HOME", str(tmp_path / "another computer"))
    monkeypatch.chdir(tmp_path)
    held_out, folded, build = commands(report)
    assert json.loads(run(*held_out, "--json")) == study.evaluation.to_dict()
    assert json.loads(run(*folded, "--json")) == study.folds.to_dict()
    assert f"{study.evaluation.accuracy:.1%}" in run(*held_out)
    run(*build)
    assert load_lexicon("rebuilt.parquet") == with_threshold(study.lexicon.base, 0)


def test_the_report_states_all_that_its_figures_rest_on():
    study = saved_study("stated")
    report = written(study, False)
    for fact in ("-0.25: a text is POS", "the (the)", "&lt;b&gt;", "kiwipiepy", "with seed 9", "Macro-F1", CITATION):
        assert fact in report
    assert study.evaluation.corpus_checksum == study.lexicon.corpus_checksum
    assert study.lexicon.corpus_checksum in report


def test_commands_use_only_quoting_that_every_shell_reads_alike():
    line = command_line(["kosac-explorer", "내 사전 (1)", "a&b", "it's", "1,2,3", "-0.2", "@x", "--fit", "a.parquet"])
    assert line == """kosac-explorer "내 사전 (1)" "a&b" "it's" "1,2,3" "-0.2" "@x" --fit a.parquet"""
    assert [command_line([name]) for name in ("%PATH%", "$x", "a`b", 'a"b', "a!b", "a\\", "“a”")] == [None] * 7


def test_the_citation_file_names_this_version():
    fields = dict(re.findall(r"^(?:  - )?(\w+): (.+)$", (ROOT / "CITATION.cff").read_text("utf-8"), re.MULTILINE))
    assert f"{fields['name']}. {fields['title']} (version {fields['version']}) [Computer software]." == CITATION


def test_compare_prints_a_paired_test(tmp_path):
    path = tmp_path / "mine.parquet"
    build_lexicon(sample("en"), ngrams=[3]).save(path)
    assert "english is better, beyond chance" in run("compare", str(path), "english", "sample-en")
    result = json.loads(run("compare", str(path), "english", "sample-en", "--folds", "4", "--json"))
    assert (result["rows"], result["test"], result["winner"]) == (400, "mcnemar", "second")
    assert result["difference"] == pytest.approx((result["only_first"] - result["only_second"]) / 400)
