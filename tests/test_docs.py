"""The manual: its examples run, its links lead somewhere, and it leaves out no command, name or limit."""

import dataclasses
import inspect
import re
import shlex
import shutil
import sys

import pytest
import typer
from conftest import ROOT

import kosac_core
from kosac_core import limits
from kosac_core.importing.downloads import public_files
from kosac_core.scoring import effects
from kosac_core.scoring.explaining import Analysis, Clause, Match
from kosac_ui.cli import app, main

PAGES = ["README.md", "README.ko.md", "CHANGELOG.md", "data/README.md"]
PAGES += sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PROGRAM = typer.main.get_command(app)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page):
    """In order: Python blocks as strings, and `kosac-explorer` lines as lists of arguments."""
    for language, block in FENCE.findall(read(page)):
        if language == "python":
            yield block
        else:
            lines = [line for line in block.splitlines() if line.partition(" ")[0] == "kosac-explorer"]
            yield from (shlex.split(line, comments=True)[1:] for line in lines)


def needs_public_data(page):
    words = {word for example in examples(page) for word in re.findall(r"[\w-]+", str(example))}
    return bool(words & {*public_files(), "polarity-blend", "rebuild-reviews"})


@pytest.fixture
def run_examples(tmp_path, monkeypatch, capsys):
    """Run a page's examples in a folder that holds the samples, and return what they print. No server is started."""
    shutil.copytree(ROOT / "data", tmp_path / "data", ignore=shutil.ignore_patterns("*.parquet"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kosac_ui.server.serve", lambda **options: None)

    def run(page):
        for example in examples(page):
            if isinstance(example, str):
                exec(compile(example, page, "exec"), {})
                continue
            monkeypatch.setattr(sys, "argv", ["kosac-explorer", *example])
            with pytest.raises(SystemExit) as stopped:
                main()
            assert not stopped.value.code, (example, capsys.readouterr().err)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if list(examples(page)) and not needs_public_data(page)])
def test_examples_run(page, run_examples):
    run_examples(page)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if needs_public_data(page) and page != "docs/case-study.md"])
def test_examples_on_public_data_run(page, run_examples, shared):
    run_examples(page)


@pytest.mark.slow
def test_the_case_study_shows_what_its_sweep_prints(run_examples, shared):
    def figures(text):
        rows = [line.replace("|", " ").split() for line in text.splitlines()]
        return {
            (row[0], row[1]): (
                int(row[2].replace(",", "")),
                [float(cell[:-1]) for cell in row if cell.endswith("%")][:4],
            )
            for row in rows
            if sum(cell.endswith("%") for cell in row) >= 4
        }

    printed, shown = figures(run_examples("docs/case-study.md")), figures(read("docs/case-study.md"))
    assert shown and shown.keys() == printed.keys()
    for row, (entries, shares) in shown.items():  # Kiwi's tokens can differ a little from one processor to another
        assert printed[row][0] == pytest.approx(entries, rel=0.01), row
        assert printed[row][1] == pytest.approx(shares, abs=0.25), row


def test_every_command_is_listed_with_exactly_its_options():
    commands, _, explained = read("docs/reference.md").partition("### Options")

    def table(title):
        return set(re.findall(r"--\w[\w-]*", explained.partition(f"| {title} |")[2].partition("\n\n")[0]))

    groups = {
        "file options": table("File option"),
        "file and label options": table("File option") | table("Label option"),
    }
    for name, command in {"(none)": PROGRAM, **PROGRAM.commands}.items():
        row = re.search(rf"^\| `?{re.escape(name)} .*", commands, re.MULTILINE)
        assert row, f"{name} is undocumented"
        listed = set(re.findall(r"(?<!\w)--?[a-z][\w-]*", row[0])) | next(
            (flags for words, flags in groups.items() if words in row[0]), set()
        )
        options = {flag for param in command.params for flag in param.opts + param.secondary_opts if flag[0] == "-"}
        assert listed == options - {"--output"}, name
        assert not [flag for flag in options if f"`{flag}`" not in explained]


def test_every_public_name_is_documented_with_its_parameters():
    reference = read("docs/reference.md")
    methods = {name: each for name, each in vars(kosac_core.SentimentAnalyzer).items() if not name.startswith("_")}
    for name, thing in ({name: getattr(kosac_core, name) for name in kosac_core.__all__} | methods).items():
        row = re.search(rf"^\| `{name}(?:\((.*?)\))?`", reference, re.MULTILINE)
        assert row, f"{name} is undocumented"
        if row[1] is not None:
            parameters = [each for each in inspect.signature(thing).parameters if each != "self"]
            assert re.findall(r"\w+", row[1]) == parameters, name
    fields = [field.name for result in (Analysis, Clause, Match) for field in dataclasses.fields(result)]
    assert not [name for name in fields if f"`{name}`" not in reference]


def test_every_limit_is_in_the_table_with_its_value():
    stated = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}
    rows = re.findall(r"\| ([\d,]+)( MB)? \|.*\| `(\w+)` \|$", read("docs/files.md"), re.MULTILINE)
    assert {name: int(number.replace(",", "")) * (limits.MB if mb else 1) for number, mb, name in rows} == stated


def test_the_rules_are_described_with_their_factors():
    scoring = read("docs/scoring.md").replace("−", "-")
    assert set(map(float, re.findall(r"\| (-?[\d.]+) \|$", scoring, re.MULTILINE))) == set(effects.FACTORS.values())
    assert f"below {effects.CLEARLY_NEGATIVE}," in scoring and f"counts {effects.COUNTED_SHARE} as" in scoring


def test_all_data_is_credited():
    names = [path.name for path in (ROOT / "data").glob("[!.]*") if path.name != "README.md"]
    assert not [name for name in [*names, *public_files()] if f"`{name}`" not in read("data/README.md")]


@pytest.mark.parametrize("page", ["README.md", "README.ko.md"])
def test_the_readme_lists_every_page(page):
    assert not [other for other in PAGES if other != page and f"]({other})" not in read(page)]


@pytest.mark.parametrize("page", PAGES)
def test_links_and_images_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", FENCE.sub("", read(page))):
        path, _, anchor = link.partition("#")
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(target)), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings], link
