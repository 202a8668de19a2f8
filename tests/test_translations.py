"""The Korean catalogue holds exactly the interface's strings, each translated and safe to format.

After changing a string, run these from the root of the repository, delete ko.pot, and fill in each empty `msgstr`:

    pybabel extract -k plain -k Message -k KosacError --no-location --sort-output -o ko.pot \
        app.py pages kosac_ui kosac_core
    pybabel update -i ko.pot -o kosac_ui/locale/ko.po -l ko -N --ignore-obsolete
"""

import ast
import json
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po

from kosac_core.messages import Message

ROOT = Path(__file__).parents[1]
MARKERS = ("_", "plain", "N_", "Message", "KosacError")
SOURCES = [
    ROOT / "app.py",
    *(path for name in ("pages", "kosac_ui", "kosac_core") for path in (ROOT / name).rglob("*.py")),
]


@pytest.fixture(scope="module")
def korean():
    with (ROOT / "kosac_ui" / "locale" / "ko.po").open("rb") as file:
        return {message.id: message for message in read_po(file, abort_invalid=True) if message.id}


@pytest.fixture(scope="module")
def templates():
    """The first argument of every marked call, and where it is."""
    return [
        (f"{path.relative_to(ROOT)}:{node.lineno}", node.args[0])
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS and node.args
    ]


@pytest.fixture(scope="module")
def english(templates):
    """What Babel extracts, and the calls inside f-strings, which it cannot see before Python 3.12."""
    extracted = {found[1] for path in SOURCES for found in extract_from_file("python", path, dict.fromkeys(MARKERS))}
    return extracted | {node.value for _place, node in templates if isinstance(node, ast.Constant)}


def refuse(problem, lines):
    if lines:
        pytest.fail("\n".join([problem, *sorted(lines)]), pytrace=False)


def fields(template):
    return {(name, spec, how) for _text, name, spec, how in Formatter().parse(template) if name is not None}


def test_every_string_is_translated(english, korean):
    missing = [text for text in english if text not in korean or not korean[text].string.strip() or korean[text].fuzzy]
    entries = [f'\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""' for text in missing]
    refuse("Translate these in kosac_ui/locale/ko.po:", entries)


def test_no_translation_is_obsolete(english, korean):
    refuse("Remove these from kosac_ui/locale/ko.po:", set(korean) - english)


def test_translations_keep_placeholders_and_format_specs(korean):
    changed = [
        f"{text}\n  {each.string}"
        for text, each in korean.items()
        if each.string and fields(each.string) != fields(text)
    ]
    refuse("Give these translations the placeholders of the English:", changed)


def test_translations_are_sound_markdown(korean):
    """A tilde strikes text out, and bold that ends in punctuation does not close before a letter."""

    def unsound(text, translation):
        pieces = translation.split("**")
        stuck = any(
            re.search(r"\W$", bold) and re.match(r"\w", after)
            for bold, after in zip(pieces[1::2], pieces[2::2], strict=False)
        )
        return stuck or "~" in translation or translation.count("**") != text.count("**")

    broken = [each.string for text, each in korean.items() if each.string and unsound(text, each.string)]
    refuse("Use no ~, keep the bold, and put a space after a ** that follows punctuation or a placeholder:", broken)


def test_no_template_is_an_f_string(templates):
    built = [place for place, node in templates if any(isinstance(part, ast.JoinedStr) for part in ast.walk(node))]
    refuse("An f-string cannot be looked up. Pass a literal template, with its values as keywords:", built)


def test_a_count_of_one_takes_the_singular():
    said = [str(Message("{a:,} entries, {b} smaller matches, {a:,} rows", a=a, b=b)) for a, b in ((1, 1), (1001, 0))]
    assert said == ["1 entry, 1 smaller match, 1 row", "1,001 entries, 0 smaller matches, 1,001 rows"]
