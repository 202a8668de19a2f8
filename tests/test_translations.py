"""The Korean catalogue holds exactly the interface's strings, each translated and safe to format.

After changing a string, run these from the root of the repository, delete ko.pot, and fill in each empty `msgstr`:

    pybabel extract -k plain -k Message -k KosacError -k Plural:1,2 -k n_:1,2 -k plain_n:1,2 \
        --no-location --sort-output -o ko.pot \
        app.py pages kosac_ui kosac_core
    pybabel update -i ko.pot -o kosac_ui/locale/ko.po -l ko -N --ignore-obsolete
"""

import ast
import json
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from kosac_core.messages import KosacError, Message, Plural
from kosac_ui.language import n_, plain_n, speaking, translate

ROOT = Path(__file__).parents[1]
MARKERS = dict.fromkeys(["_", "plain", "N_", "Message", "KosacError"], 1) | dict.fromkeys(
    ["Plural", "n_", "plain_n"], 2
)
SOURCES = [
    ROOT / "app.py",
    *(path for name in ("pages", "kosac_ui", "kosac_core") for path in (ROOT / name).rglob("*.py")),
]


@pytest.fixture(scope="module")
def korean():
    """The translation of each template, or of each pair of singular and plural."""
    with (ROOT / "kosac_ui" / "locale" / "ko.po").open("rb") as file:
        usable = [message for message in read_po(file, abort_invalid=True) if message.id and not message.fuzzy]
    return {each.id: each.string[0] if each.pluralizable else each.string for each in usable}


@pytest.fixture(scope="module")
def templates():
    """The templates of every marked call, and where it is."""
    return [
        (f"{path.relative_to(ROOT)}:{node.lineno}", node.args[: MARKERS[node.func.id]])
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in MARKERS and node.args
    ]


@pytest.fixture(scope="module")
def english(templates):
    literal = [nodes for _place, nodes in templates if all(isinstance(node, ast.Constant) for node in nodes)]
    return {nodes[0].value if len(nodes) == 1 else (nodes[0].value, nodes[1].value) for nodes in literal}


def last_form(text):
    return text if isinstance(text, str) else text[1]


def refuse(problem, lines):
    if lines:
        pytest.fail("\n".join([problem, *sorted(map(str, lines))]), pytrace=False)


def fields(template):
    return {(name, spec, how) for _text, name, spec, how in Formatter().parse(template) if name is not None}


def test_every_string_is_translated(english, korean):
    missing = [text for text in english if not korean.get(text, "").strip()]
    entries = [f'\nmsgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""' for text in missing]
    refuse("Translate these in kosac_ui/locale/ko.po:", entries)


def test_no_translation_is_obsolete(english, korean):
    refuse("Remove these from kosac_ui/locale/ko.po:", set(korean) - english)


def test_translations_keep_placeholders_and_format_specs(korean):
    changed = [f"{text}\n  {each}" for text, each in korean.items() if each and fields(each) != fields(last_form(text))]
    refuse("Give these translations the placeholders of the English:", changed)


def test_translations_are_sound_markdown(korean):
    """A tilde strikes text out, and bold that ends in punctuation does not close before a letter."""

    def unsound(text, translation):
        pieces = re.sub(r"\{\w+:,\}", "0", translation).split("**")  # a count ends in a digit
        stuck = any(
            re.search(r"\W$", bold) and re.match(r"\w", after)
            for bold, after in zip(pieces[1::2], pieces[2::2], strict=False)
        )
        return stuck or "~" in translation or translation.count("**") != text.count("**")

    broken = [each for text, each in korean.items() if each and unsound(last_form(text), each)]
    refuse("Use no ~, keep the bold, and put a space after a ** that follows punctuation or a placeholder:", broken)


def test_no_template_is_an_f_string(templates):
    built = [place for place, nodes in templates if any(isinstance(part, ast.JoinedStr) for part in ast.walk(nodes[0]))]
    refuse("An f-string cannot be looked up. Pass a literal template, with its values as keywords:", built)


def test_a_count_before_a_plural_noun_has_a_singular_too(english):
    counted = re.compile(r"\{count(:,)?\} (other )?(entries|matches|texts|rows|lines|edits|words|reviews)\b")
    refuse("Use Plural, n_ or plain_n:", [text for text in english if isinstance(text, str) and counted.search(text)])


def test_plurals_follow_each_language():
    forms = "{count:,} entry", "{count:,} entries"
    with speaking("en"):
        assert [n_(*forms, count=count) for count in (0, 1, 1001)] == ["0 entries", "1 entry", "1,001 entries"]
    with speaking("ko"):
        assert [plain_n(*forms, count=count) for count in (1, 1001)] == ["항목 1개", "항목 1,001개"]
        assert translate("") == ""


def test_a_plural_can_be_nested_raised_and_sent_from_another_process():
    rows = Plural("{count} row of {name}", "{count} rows of {name}", count=1, name="{x}")
    assert str(Message("Left out: {rows}.", rows=rows)) == "Left out: 1 row of {x}."
    assert str(pickle.loads(pickle.dumps(KosacError(rows)))) == "1 row of {x}"
