"""What every page shares, in a browser: the address, Back, saving charts, failed downloads and the phone's menu."""

import pytest
from driving import User
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_back_undoes_one_step_at_a_time(user):
    user.open("library?lexicon=english")
    user.section("Import")
    user.section("Other files")
    user.page.get_by_test_id("stTopNavLink").filter(has_text="Learn").filter(visible=True).click()
    user.at("Tokens and types")
    user.section("2 · ")
    user.back()
    user.at("Tokens and types")
    for shown in ("library=other", "library=import"):
        user.back()
        assert shown in user.page.url
    user.back()
    user.chosen("Lexicon", "english")
    assert user.page.url.endswith("/library?lexicon=english")


def test_a_link_to_something_missing_says_so(user):
    user.open("browse?lexicon=gone")
    user.see("gone is not in your Library")
    expect(user.page.locator("tr.link")).to_have_count(0)
    user.click("Use reviews")
    expect(user.page.locator("tr.link").first).to_be_visible()
    user.open("library?library=nowhere&scoring=odd")
    user.see("The link asks for library=nowhere", "The link asks for scoring=odd")


def test_a_chart_saves_as_png_and_svg(user):
    user.open("evaluate?evaluate=threshold")
    user.page.locator(".js-plotly-plot .cartesianlayer").first.wait_for(state="attached")
    assert user.download("Save the chart as PNG").read_bytes().startswith(b"\x89PNG")
    assert "Precision" in user.download("Save the chart as SVG").read_text(encoding="utf-8")


def test_the_phones_menu_closes(browser, server):
    with User(browser, server, width=390) as user:
        user.open("library")
        menu, page = user.page.get_by_test_id("stSidebar"), user.page
        for control in (page.get_by_test_id("stSidebarCollapseButton"), menu.get_by_role("link", name="Build")):
            page.get_by_test_id("stExpandSidebarButton").click()
            expect(menu).to_have_attribute("data-collapsed", "false")
            control.click()
            expect(menu).to_have_attribute("data-collapsed", "true")
        user.at("Build")
        expect(user.button("한국어")).to_be_visible()


def test_a_download_that_fails_names_its_cause(user):
    user.open("evaluate?evaluate=edit")
    user.fill("Words or phrases", "좋다")
    user.click("Apply")
    user.go("Library")
    other = user.second_tab()
    other.open("library")
    other.click("Delete")
    other.click("Yes, delete it")
    user.button("Download lexicon").click()
    user.see("The download failed. Nothing is saved under the name reviews (edited)")
    assert "KosacError" in user.server.news()  # Streamlit logs it too


def test_back_returns_to_the_place_on_the_page(user):
    user.page.set_viewport_size({"width": 1366, "height": 500})
    user.open("evaluate?cell=POS~POS")
    main, link = user.page.get_by_test_id("stMain"), user.button("Open in Analyze")
    link.scroll_into_view_if_needed()
    place = main.evaluate("node => node.scrollTop")
    assert place > 200
    link.click()
    user.at("Analyze")
    user.back()
    expect(link).to_be_in_viewport()
