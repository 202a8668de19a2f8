"""Analyze and the lessons, in a browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import editor, lit, verdict

pytestmark = pytest.mark.slow


def test_typing_composing_and_pasting(user):
    user.open()
    expect(verdict(user)).to_have_text("◐ Mixed")
    expect(user.page.locator(".clause .side").first).to_be_visible()
    editor(user).fill("")
    user.see("Type a review to see its verdict.")
    keyboard = user.context.new_cdp_session(user.page)
    editor(user).focus()
    typed = ""
    for steps in (["ㅊ", "초", "최"], ["ㅇ", "아", "악"]):
        for step in steps:
            keyboard.send("Input.imeSetComposition", {"text": step, "selectionStart": 1, "selectionEnd": 1})
            expect(lit(user)).to_have_text(typed + step)  # the server has answered in the middle of the syllable
        keyboard.send("Input.insertText", {"text": steps[-1]})
        typed += steps[-1]
    user.page.keyboard.type(" 123 abc")
    expect(lit(user).last).to_contain_text("abc")
    expect(editor(user)).to_have_value("최악 123 abc")
    expect(verdict(user)).to_have_text("▼ Negative")

    pasted = "최고였다👍🏽 했었다\n\n가족👨‍👩‍👧과 봤는데 😀😀 감동"
    editor(user).select_text()
    user.page.keyboard.insert_text(pasted)
    expect(lit(user).last).to_contain_text("감동")
    assert " ".join(lit(user).all_text_contents()).split() == pasted.split()
    user.wait_until_idle()
    lit(user).locator("mark").first.hover()
    expect(user.page.locator(".st-key-lit .tip")).to_contain_text(re.compile(r"최고/NNG · NEG [\d,]+ .* max\.prop"))
    lit(user).locator("mark").first.click()
    expect(user.dialog).to_contain_text("Related entries")
    user.close_panel()
    expect(editor(user)).to_have_value(pasted)

    user.click("Negation")
    user.see("flipped by “안”")
    user.text("KOSAC's six features").click()
    user.see(re.compile("Whose attitude is it|needs public data"))


def type_text(user, text):
    editor(user).fill(text)
    user.page.wait_for_timeout(200)
    user.wait_until_idle()


def test_pasted_lines_get_a_verdict_each_and_are_never_erased(user):
    lines = ["정말 최고예요", "최악입니다", "", "너무 맛있어요", "=1+1 별로예요", "Terrible service and cold food"]
    user.open()
    type_text(user, "\n".join(lines))
    user.see("A verdict for each of the 5 lines", "1 line is in the other language")
    saved = pd.read_excel(user.download("Excel"), engine="calamine").fillna("")
    assert saved["text"].tolist() == lines
    assert saved["predicted"].tolist() == ["POS", "NEG", "", "POS", "NEG", ""]

    user.page.get_by_role("button", name="Open in Analyze").nth(1).click()
    expect(editor(user)).to_have_value("최악입니다")
    user.wait_until_idle()
    user.back()
    expect(editor(user)).to_have_value("\n".join(lines))
    user.click("Negation")
    user.page.locator(".st-key-kept button").click()
    expect(editor(user)).to_have_value("\n".join(lines))


def test_a_review_opened_from_a_list_leaves_the_typed_one_and_the_readers_place(user):
    user.open()
    type_text(user, "내가 쓴 리뷰")
    user.go("Library")
    user.section("Corpora")
    user.page.get_by_role("button", name="Page 2").last.click()
    user.wait_until_idle()
    listed = user.page.locator(".review .text").all_text_contents()
    for leave in (user.back, lambda: user.click("Back to the list")):
        user.page.get_by_role("button", name="Open in Analyze").first.click()
        expect(editor(user)).to_have_value(listed[0])
        user.wait_until_idle()
        leave()
        expect(user.page.locator(".review .text")).to_have_text(listed)
    user.go("Analyze")
    expect(editor(user)).to_have_value("내가 쓴 리뷰")


def test_the_other_language_gets_no_verdict_until_the_lexicon_is_switched(user):
    user.open()
    type_text(user, "The room was not good")
    expect(verdict(user)).to_have_text("No verdict")
    user.click("Switch to the lexicon “english”")
    expect(verdict(user)).to_have_text("▼ Negative")

    user.click("Scoring")
    user.text("Negation: 안 좋다, not good").click()
    expect(verdict(user)).to_have_text("▲ Positive")
    user.wait_until_idle()
    user.reload()
    user.see("Rules or n-gram weights are changed")
    user.click("Negation")
    expect(verdict(user)).to_have_text("▲ Positive")
    user.click("Reset")
    expect(verdict(user)).to_have_text("▼ Negative")


def test_lessons_keep_typed_work_and_back_returns_to_the_last_one(user):
    user.open("learn?lesson=3")
    user.fill("Change the sentence", "not awful")
    user.text("Fix it with the negation rule").click()
    expect(verdict(user)).to_have_text("▲ Positive")
    user.section("6 · One more feature")
    user.fill("A few texts, one on each line", "my own text")
    user.section("2 · Summing")
    user.back()
    expect(user.page.get_by_role("textbox", name="A few texts")).to_have_value("my own text")
    user.back()
    user.at("Four ways it fails")
    expect(verdict(user)).to_have_text("▲ Positive")

    other = user.second_tab()
    user.page.goto(f"{user.server.url}/learn?lesson=5&words-kept=0.25")
    other.open("learn?lesson=5&words-kept=0.75")
    for tab in (user, other):
        tab.see("Lines are means of 10 random splits")


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_lesson_opens(user, language):
    for lesson in range(1, 7):
        user.open(f"learn?lesson={lesson}&lang={language}")
        expect(user.page.get_by_test_id("stProgress")).to_have_count(0)
        user.see("English" if language == "ko" else "한국어")
        expect(user.page.get_by_test_id("stAlertContentError")).to_have_count(0)
