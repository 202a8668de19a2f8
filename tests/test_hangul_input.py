"""The boxes that answer as one types must not disturb a syllable that is still being composed."""

from itertools import cycle

import pytest
from hangul_input import compose, keystrokes
from playwright.sync_api import expect
from screens import editor, entries, lit


def test_the_simulated_keys_are_those_of_a_korean_keyboard():
    keys = [("", "ㅁ"), ("", "마"), ("", "맛"), ("마", "시"), ("시 ", ""), ("", "ㅈ"), ("", "조"), ("", "좋")]
    assert list(keystrokes("마시 좋아")) == [*keys, ("좋", "ㅇ"), ("", "아")]


@pytest.fixture(params=["slowly", "quickly"])
def type_into(request, user):
    """Slowly, the server answers between any two keys. Quickly, its answers arrive several keys late."""
    pauses = cycle([30, 140, 60, 300, 90])

    def after_key():
        user.page.wait_for_timeout(next(pauses))
        if request.param == "slowly":
            user.wait_until_idle()

    def typed(box, text):
        box.fill("")
        user.wait_until_idle()
        compose(user.page, text, after_key)
        user.page.wait_for_timeout(400)  # a live box waits for a pause in the typing
        user.wait_until_idle()
        assert box.input_value() == text
        expect(box).to_be_focused()

    return typed


@pytest.mark.slow
def test_analyze_follows_the_unfinished_syllable(user, type_into):
    user.open()
    type_into(editor(user), "배송 빨라요")
    expect(lit(user)).to_have_text("배송 빨라요")


@pytest.mark.slow
def test_browse_searches_for_the_unfinished_syllable(user, type_into):
    user.open("browse")
    type_into(user.page.get_by_role("textbox", name="Search"), "친절")
    expect(entries(user).first).to_contain_text("친절")


@pytest.mark.slow
def test_a_lexicon_is_named_with_its_last_syllable_unfinished(user, type_into):
    user.open("build")
    type_into(user.page.get_by_role("textbox", name="Name of the lexicon"), "내 사전")
    user.click("Build lexicon")
    user.see("내 사전 is ready")


@pytest.mark.slow
def test_a_lesson_follows_the_unfinished_syllable(user, type_into):
    user.open("learn")
    type_into(user.page.get_by_role("textbox", name="Change the sentence"), "비싸요")
    expect(user.page.locator("mark").first).to_have_text("비싸요")
