"""Browse and the entry panel, in a browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import SAMPLE, entries

pytestmark = pytest.mark.slow


def names(user):
    return entries(user).locator("button").all_inner_texts()


def tick_rows(user):
    return user.page.locator(".ticks tbody tr")


def test_charts_open_entries_and_survive_an_empty_label(user):
    user.open("browse")
    first = names(user)[0]
    user.section("Chart")
    for _again in range(2):
        user.click_point()
        expect(user.dialog.get_by_role("heading").first).to_have_text(first)
        user.close_panel()
    user.section("Term map")
    user.click_point()
    expect(user.dialog).to_contain_text("max.prop")

    user.open("browse?lexicon=english&search=awful&view=chart")
    user.see("No entry of this view leans this way.")
    user.open("browse?search=뷁뷁뷁&view=map")
    user.see("No entry holds 뷁뷁뷁")
    expect(user.page.locator(".js-plotly-plot")).to_have_count(0)


def test_filters_show_what_is_applied_and_outlast_an_edit_a_reload_and_back(user):
    user.open("browse?search=좋다")
    user.click("Filters")
    least = user.page.get_by_role("spinbutton", name="Seen at least")
    expect(least).to_have_value("0")
    least.fill("30")
    least.press("Enter")
    user.see("seen 30 times or more")
    user.page.keyboard.press("Escape")
    user.fill("Search", "")
    user.see("length 1 · seen 30 times or more")
    user.page.get_by_test_id("stPaginationNext").click()
    user.wait_until_idle()
    second_page = names(user)
    seen = [int(count.replace(",", "")) for count in user.page.locator("tr.link td:nth-child(3)").all_inner_texts()]
    commonest = seen.index(max(seen))  # so that the sample corpus has it
    entries(user).nth(commonest).click()
    user.see("Open in Analyze")

    user.reload()
    expect(user.dialog.get_by_role("heading").first).to_have_text(second_page[commonest])
    user.click("Open in Analyze")
    user.at("Analyze")
    user.back()
    expect(user.dialog.get_by_role("heading").first).to_have_text(second_page[commonest])
    assert names(user) == second_page

    user.section("Edit")
    user.double_click("Set label", pause=0.5)
    user.click("Undo")
    user.miss("Undo")
    user.close_panel()
    user.chosen("Lexicon", "reviews (edited)")
    assert names(user) == second_page


def test_edited_sql_is_kept_and_its_mistakes_are_explained(user):
    user.open("browse?view=sql")
    user.click("Run")
    user.see("25 rows.")
    user.section("Chart")
    user.fill("Search", "좋다")
    user.section("SQL")
    expect(user.page.locator("textarea")).to_have_value(re.compile("AND found"))
    sql = "SELECT entry FROM lexicon WHERE max.prop > 0.9"
    user.fill("The query behind this view", sql)
    user.section("Chart")
    user.choose("Rank by", "Weight")
    user.section("SQL")
    user.click("한국어")
    expect(user.page.locator("textarea")).to_have_value(sql)
    user.click("실행")
    user.see("큰따옴표")


def test_curating_a_lexicon_beside_its_own_corpus(user):
    user.open("build")
    user.upload("shop.csv", SAMPLE[["text", "label"]][:300].to_csv(index=False))
    user.build("mine")
    user.open("browse?lexicon=mine&view=curate")
    user.chosen("Examples from", "shop")
    expect(tick_rows(user).first.locator(".quote mark").first).to_be_visible()
    words = tick_rows(user).locator(".name button").all_inner_texts()

    tick_rows(user).nth(0).locator("input").click()
    tick_rows(user).nth(2).locator(".quotes").click(modifiers=["Shift"])
    user.see("3 ticked")
    user.double_click(user.page.get_by_role("button", name="Accept", exact=True), pause=0)
    expect(tick_rows(user).locator(".badge")).to_have_text(["accepted"] * 3)

    expect(tick_rows(user).first.locator("input")).to_be_focused()
    for key in [*["ArrowDown"] * 3, "Space", "Shift+ArrowDown", "d"]:
        user.page.keyboard.press(key)
    user.see(f"Removed {words[3]}")
    expect(tick_rows(user).nth(3).locator("input")).to_be_focused()
    user.page.keyboard.press("s")
    user.see(f"Put {words[5]}", "Stop list (")
    assert not set(words[3:6]) & set(tick_rows(user).locator(".name button").all_inner_texts())

    user.page.get_by_role("button", name="Stop list (").click()
    user.fill("Words to add", "배송")
    user.click("Add to the stop list")
    user.see("Put 배송")
    user.page.get_by_role("button", name=re.compile("Remove 배송")).click()
    user.click("Save the shorter list")
    user.miss("Put 배송")
    user.page.keyboard.press("Escape")

    tick_rows(user).first.locator(".name button").click()
    user.chosen("Corpus", "shop")
    user.open("browse?lexicon=mine&checked=yes")
    assert pd.read_csv(user.download("Download"))["reading"].drop_duplicates().tolist()[:3] == words[:3]


def test_a_similar_word_that_the_lexicon_lacks_can_be_added(user):
    user.open("browse?open=친절/NNG&entry=similar")
    lacking = tick_rows(user).filter(has_text="not in the lexicon").first
    word = lacking.locator(".name button").inner_text()
    lacking.locator("input").click()
    user.dialog.get_by_role("button", name="Set to ▲ POS").click()
    expect(tick_rows(user).filter(has_text="edited")).to_contain_text(word)

    tick_rows(user).first.locator("input").click()
    tab = user.second_tab()
    tab.open("browse?lexicon=reviews (edited)&view=curate")
    tab.click("Undo")
    user.dialog.get_by_role("button", name="Set to ▼ NEG").click()
    user.see("Nothing was done")
    user.miss("Undo")


def test_a_word_clicked_in_a_scored_file_is_quoted_from_that_file(user):
    user.open("score")
    user.upload("own.csv", "review\n" + "\n".join(f"{n}번 손님은 최고라고 했어요" for n in range(30)))
    user.see("Scoring the column review of own")
    user.section("Texts")
    user.page.locator("mark[role=button]", has_text="최고").first.click()
    user.chosen("Corpus", "own")
    expect(user.dialog).to_contain_text("0번 손님은")
