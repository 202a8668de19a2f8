"""Browse, in a browser."""

import pytest
from playwright.sync_api import expect
from screens import entries

pytestmark = pytest.mark.slow


def test_charts_on_browse_and_evaluate_open_things(user):
    user.open("browse")
    first = entries(user).first.locator("button").inner_text()
    user.section("Chart")
    for _again in range(2):
        user.click_point()
        expect(user.dialog.get_by_role("heading").first).to_have_text(first)
        user.close_panel()
    user.section("Term map")
    user.click_point()
    expect(user.dialog).to_contain_text("max.prop")
    user.close_panel()
    user.section("SQL")
    user.click("Run")
    user.see("25 rows.")

    user.go("Evaluate")
    user.section("What to mend")
    entries(user).first.click()
    user.close_panel()
    user.section("Threshold")
    slider = user.page.get_by_test_id("stSliderThumbValue").filter(visible=True)
    expect(slider).to_have_text("0.00")
    user.click_point()
    expect(slider).not_to_have_text("0.00")
