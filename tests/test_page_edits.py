"""Edits and the Library, in a browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import PAGES, SAMPLE, editor, entries, lit

pytestmark = pytest.mark.slow


def test_from_a_mistake_to_an_edit_and_back(user):
    user.open("build?learn=counts")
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
    user.wait_until_idle()
    edited.click()
    user.see("Edited: you set this to NEG")
    user.section("Edit")
    user.double_click("Remove entry")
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
            user.wait_until_idle()

    user.open()
    editor(user).fill("배송이 너무 느려요")
    expect(lit(user)).to_have_text(["배송이 너무 느려요"])
    there_and_back()
    expect(editor(user)).to_have_value("배송이 너무 느려요")

    user.open("build?learn=counts")
    user.upload("sample.csv", SAMPLE.to_csv(index=False))
    user.choose("Label column", "topic")
    user.text("More settings").first.click()
    user.choose("Parts of speech (pos_tag)", "All")
    user.click("한국어")
    user.see("쇼핑 → 쇼핑")
    user.click("English")
    user.chosen("Label column", "topic")
    user.see(re.compile("Changed under More settings: Parts of speech"))

    user.go("Browse")
    user.choose("Rank by", "G²")
    user.click("한국어")
    expect(user.page.locator("th").get_by_text("G²").first).to_be_visible()
    user.click("English")
    user.chosen("Rank by", "G²")
    for title in PAGES[3:]:
        user.go(title)
        there_and_back()


def edit(user, words):
    user.fill("Words or phrases", words)
    user.click("Apply")


def typed_edits(user):
    return user.page.get_by_role("textbox", name="Words or phrases")


def test_undo_takes_back_one_edit_and_never_another_tabs(user):
    user.open("evaluate?evaluate=edit")
    for word in ("친절하다", "맛있다", "빠르다"):
        edit(user, word)
    user.double_click("Undo")
    user.see("Undone: Set 빠르다", "2 edits to reviews (edited)")
    user.button("Undo").hover()
    user.page.mouse.down(click_count=2)  # a second click that comes after the page has been drawn again
    user.page.mouse.up(click_count=2)
    user.wait_until_idle()
    user.see("2 edits to reviews (edited)")

    other = user.second_tab()
    other.open(user.page.url.removeprefix(f"{user.server.url}/"))
    other.choose("Label", "NEG")
    edit(other, "좋다")
    user.click("Undo")
    user.see("Nothing was done", "3 edits to reviews (edited)", "Set 좋다 to NEG")

    user.text(re.compile(r"Read the \d+ broken text")).click()
    user.see("Now wrong, and right before.")
    expect(user.page.locator(".review .tag").first).to_contain_text("NEG")

    other.go("Library")
    other.click("Rename")
    other.fill("New name", "ours")
    other.click("Save")
    other.see("3 edits")
    typed_edits(user).fill("싸다")
    user.click("Apply")
    user.see("reviews (edited) is not in your Library")
    other.reload()
    expect(other.page.get_by_role("button", name="Rename")).to_have_count(1)


def test_the_kind_of_edit_and_the_typed_lines_stay(user):
    user.open("evaluate?evaluate=edit")
    lines = "좋다\n배송도 빠르고 포장도 꼼꼼하고 가격도 싸서 좋아요"
    edit(user, lines)
    user.see("an entry holds 1 to")
    user.click("한국어")
    user.click("English")
    expect(typed_edits(user)).to_have_value(lines)

    user.text("Add to the dictionary").click()
    user.wait_until_idle()
    for name in ("무신사", "커버낫"):
        edit(user, name)
        user.see(f"Added {name} to the analyser's dictionary")
        expect(typed_edits(user)).to_have_value("")


def test_a_stop_list_goes_from_one_lexicon_to_another(user):
    user.open("evaluate?evaluate=edit&edit=exclude")
    edit(user, "감독\n배우")
    user.text("Reuse a stop list").click()
    user.click("Save the list")
    user.see("words as Stop list")
    user.open("evaluate?evaluate=edit&edit=exclude")
    user.text("Reuse a stop list").click()
    user.click("Add it to this lexicon")
    user.chosen("Lexicon", "reviews (edited) 2")
    user.see(re.compile("Put 감독, 배우.* on the stop list"))


def test_the_threshold_stays_with_its_lexicon(user):
    user.open("evaluate?evaluate=threshold")
    slider = user.page.get_by_role("slider").last
    for _step in range(2):
        slider.press("ArrowRight")
        user.wait_until_idle()
    user.reload()
    user.chosen("Lexicon", "reviews (edited)")
    expect(slider).to_have_value("0.02")
    user.choose("Lexicon", "reviews ·")
    expect(slider).to_have_value("0")
    user.go("Library")
    user.see("threshold +0.02")


def test_a_double_click_deletes_one_item(user):
    user.open("build?learn=counts")
    for name in "abc":
        user.build(name)
    user.go("Library")
    user.see("n-grams 1, 2, 3", "from sample-ko")
    rows = user.page.locator("[class*=st-key-saved-lexicons] strong")
    for pause, left in ((0, ["b", "c"]), (0.6, ["c"])):
        user.page.get_by_role("button", name="Delete").first.click()
        user.see("for good?")
        user.double_click("Yes, delete it", pause=pause)
        expect(rows).to_have_text(left)
        user.miss("for good?")


def test_a_scored_file_is_followed_through_a_rename_and_leaves_nothing_behind(user):
    user.open("score")
    user.upload("shop.csv", SAMPLE[:40].to_csv(index=False))
    user.see("Scoring the column text of shop")
    user.go("Library")
    user.section("Other files")
    user.click("Rename")
    user.fill("New name", "store")
    user.click("Save")
    user.go("Score a file")
    user.see("Scoring the column text of store")
    (workspace,) = (path.parent.parent for path in user.server.home.glob("visitors/*/scored/k-store.parquet"))
    user.go("Library")
    before = set(workspace.glob("cache/*/*"))
    user.click("Delete")
    user.click("Yes, delete it")
    user.see("Deleted store")
    assert not list(workspace.glob("scored/*"))
    assert set(workspace.glob("cache/*/*")) < before
