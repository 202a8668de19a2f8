"""The app by keyboard alone, and on a phone."""

from itertools import combinations

import pytest
from driving import User
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

_CUT_OFF = "all => all.filter(node => node.scrollWidth > node.clientWidth + 1).map(node => node.textContent)"


def test_the_entry_panel_can_be_walked_and_gives_the_focus_back(user):
    user.open("browse")
    user.fill("Search", "배송")
    entry = user.page.locator("tr.link button").get_by_text("배송", exact=True)
    user.tab_to(entry, "Enter")
    user.tab_to(user.dialog.get_by_role("button", name="Open in Analyze").last)
    user.tab_to(user.dialog.get_by_role("button", name="Close"), "Enter")
    expect(entry).to_be_focused()

    user.go("Analyze")
    word = user.page.locator("mark").nth(2)
    user.tab_to(word, "Space")
    expect(user.dialog).to_be_visible()
    user.page.keyboard.press("Escape")
    expect(word).to_be_focused()


def test_whatever_a_click_does_a_key_does(user):
    user.open("evaluate")
    cell = user.page.locator(".grid button").first
    user.tab_to(cell, "Enter")
    expect(cell).to_have_attribute("aria-pressed", "true")
    expect(cell).to_be_focused()

    user.open("score")
    user.see("draws the most complaints")
    quotes = user.page.locator(".quote").first
    user.tab_to(user.page.locator(".findings li").get_by_role("button").first, "Enter")
    expect(quotes).to_be_visible()

    user.open("tune")
    user.tab_to(user.button("Build: ngrams = 1,2"), "Enter")
    user.see("is ready")


@pytest.mark.parametrize("locale", ["en-US", "ko-KR"])
def test_a_phone(browser, server, locale):
    with User(browser, server, locale, width=390) as user:
        page = user.page
        for address in ["browse", "build", "evaluate", "library", *(f"learn?lesson={n}" for n in range(1, 6)), ""]:
            user.open(address)
            assert not page.locator("[data-testid=stMain], [role=radiogroup], .scroll").evaluate_all(_CUT_OFF), address
        assert page.locator("html").get_attribute("lang") == locale[:2]
        assert page.locator(".verdict").bounding_box()["y"] < page.locator(".st-key-more").bounding_box()["y"]

        user.open("browse?view=map")
        page.locator(".annotation-text").first.wait_for()
        boxes = [name.bounding_box() for name in page.locator(".annotation-text").filter(visible=True).all()]
        assert len(boxes) > 10
        for a, b in combinations(boxes, 2):
            left, right = sorted((a, b), key=lambda box: box["x"])
            assert left["x"] + left["width"] < right["x"] + 3 or abs(a["y"] - b["y"]) > 12
