"""Edits and the Library, in a browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import PAGES, SAMPLE, editor, entries, lit

pytestmark = pytest.mark.slow


def test_from_a_mistake_to_an_edit_and_back(user):
    user.open("build")
    user.build("mine")
    user.click("See its mistakes")
    user.see("the most confident first")
    accuracy = user.page.get_by_test_id("stMetricValue").first
    before = accuracy.inner_text()
    user.page.get_by_role("button", name="POS → POS").click()
    user.see("Labelled ▲ POS, verdict ▲ POS")
    user.page.locator(".review mark[role=button]").first.click()
    expect(user.dialog.locator(".review").first).to_be_visible()
    assert len(pd.read_csv(user.download("Download")))
    user.close_panel()

    user.section("Edit")
    user.fill("Words or phrases", "좋다\n맛있다")
    user.choose("Label", "NEG")
    user.click("Apply")
    user.see("Set 좋다, 맛있다 to NEG", "Held-out accuracy on sample-ko")
    expect(accuracy).not_to_have_text(before)
    after = accuracy.inner_text()

    user.go("Browse")
    user.fill("Search", "맛있다")
    edited = entries(user).filter(has=user.page.locator(".badge"))
    expect(edited).to_have_text(["맛있다edited맛있/VA"])
    user.settle()
    edited.click()
    user.see("Edited: you set this to NEG")
    user.section("Edit")
    user.click("Remove entry")
    user.see("Removed 맛있다", "This is not an entry of mine")
    user.click("Undo")
    user.see("Edited: you set this to NEG")
    user.section("Reviews")
    user.click("Open in Analyze")
    user.at("Analyze")
    expect(editor(user)).to_have_value(re.compile("맛있"))

    user.go("Library")
    saved = user.download("Download lexicon")
    user.section("Import")
    user.upload(saved)
    user.click("Save and browse")
    user.at("Browse")
    user.go("Evaluate")
    user.chosen("Lexicon", "mine 2")
    expect(accuracy).to_have_text(after)
    user.click("Undo")
    expect(accuracy).to_have_text(before)


def test_choices_outlast_a_change_of_language(user):
    def there_and_back():
        for name in ("한국어", "English"):
            user.click(name)
            expect(user.page.locator(".st-key-language")).not_to_contain_text(name)
            user.settle()

    user.open()
    editor(user).fill("배송이 너무 느려요")
    expect(lit(user)).to_have_text("배송이 너무 느려요")
    there_and_back()
    expect(editor(user)).to_have_value("배송이 너무 느려요")

    user.go("Build")
    user.upload("sample.csv", SAMPLE.to_csv(index=False))
    user.choose("Label column", "topic")
    user.choose("Parts of speech (pos_tag)", "All")
    user.click("한국어")
    user.see("쇼핑 → 쇼핑")
    user.click("English")
    user.chosen("Label column", "topic")
    user.chosen("Parts of speech (pos_tag)", "All")

    user.go("Browse")
    user.choose("Rank by", "G²")
    user.click("한국어")
    expect(user.page.locator("th").get_by_text("G²").first).to_be_visible()
    user.click("English")
    user.chosen("Rank by", "G²")
    for title in PAGES[3:]:
        user.go(title)
        there_and_back()
