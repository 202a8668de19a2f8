"""Analyze and the lessons, in a browser."""

import re

import pytest
from playwright.sync_api import expect
from screens import editor, lit, verdict

pytestmark = pytest.mark.slow


def test_typing_composing_and_pasting(user):
    user.open()
    expect(lit(user)).to_contain_text("여운이")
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
    expect(lit(user)).to_have_text("최악 123 abc")
    expect(editor(user)).to_have_value("최악 123 abc")
    expect(verdict(user)).to_have_text("▼ Negative")

    pasted = "최고였다👍🏽 했었다\n\n가족👨‍👩‍👧과 봤는데 😀😀 감동"
    editor(user).select_text()
    user.page.keyboard.insert_text(pasted)
    expect(lit(user)).to_contain_text("감동")
    assert lit(user).text_content() == pasted
    user.settle()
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


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_lesson_opens(user, language):
    for lesson in range(1, 7):
        user.open(f"learn?lesson={lesson}&lang={language}")
        expect(user.page.get_by_test_id("stProgress")).to_have_count(0)
        user.see("English" if language == "ko" else "한국어")
        expect(user.page.get_by_test_id("stAlertContentError")).to_have_count(0)
