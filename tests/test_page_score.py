"""Score a file, in a browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import SAMPLE

from kosac_core.reading import read_table
from kosac_core.topics.sets import read_topics

pytestmark = pytest.mark.slow


def quotes(user):
    return user.page.locator(".st-key-quotes")


def topic_names(user):
    return user.page.locator(".numbers tbody th")


def test_the_sample_opens_on_findings_and_every_figure_leads_to_quotes(user):
    user.open("score")
    user.see("배송 draws the most complaints")
    user.page.locator(".findings li").filter(has_text="로그인 peaked").get_by_role("button").click()
    expect(quotes(user)).to_contain_text("로그인 · ▼ Complaints · 2026-03-01 – 2026-03-31")
    user.section("Over time")
    user.click_point()
    expect(quotes(user)).to_contain_text("2026-01-01 – 2026-01-31")
    user.section("By group")
    user.page.get_by_role("button", name="러닝화, 사이즈").click()
    expect(quotes(user).locator(".quote .source").first).to_contain_text("러닝화")
    user.section("Compare two")
    user.section("Before and after a date")
    expect(user.page.locator(".numbers tr").filter(has_text="배송 · ▼")).to_contain_text("unlikely")

    for title in ("Compare two", "By group", "Findings"):
        user.section(title)
        user.text("As a chart").click()
        expect(user.page.get_by_test_id("stExpander").locator(".js-plotly-plot")).to_be_visible()
    user.choose("Topic", "로그인")
    user.choose("Verdict", "▼ Complaints")
    user.click("Stars, dates, groups")
    user.section("★1")
    user.choose("Month", "2026-03")
    user.reload()
    user.see("Showing only: 로그인 · ▼ Complaints · ★1 · 2026-03-01 – 2026-03-31")
    mentions = read_table(user.download("Download these")).frame
    assert len(mentions) and set(mentions["topic"] + mentions["predicted"] + mentions["별점"]) == {"로그인NEG1"}
    assert mentions["날짜"].str.startswith("2026-03").all()
    assert len(pd.read_excel(user.download("Workbook"), "Scored rows", engine="calamine")) == mentions["row"].nunique()
    assert "Showing only: 로그인" in user.download("Report").read_text(encoding="utf-8")


def test_an_upload_is_kept_and_comes_back_with_verdicts(user):
    table = SAMPLE[:60].drop(columns="label").assign(id=[f"{number:05}" for number in range(60)], date="01/02/2026")
    table.loc[3, "text"], table.loc[4, "text"] = "", "The delivery was terrible and slow"
    table.loc[5, "date"] = "03/04/2026"
    user.open("score")
    user.upload("shop.csv", table.to_csv(index=False))
    user.see("Scoring the column text of shop", "Texts in another language", "can be read in more than one way")
    user.choose("The dates in date can be read in more than one way. Which is right?", "01/02/2026 → 2026-02-01")
    tab = user.second_tab()
    tab.open("score")
    tab.see("Scoring the column text of shop", "Over time")
    tab.click("Scored rows")
    for title in ("Download CSV", "Download Excel"):
        scored = read_table(tab.download(title)).frame
        assert list(scored) == [*table, "predicted", "polarity_score", "matches"]
        assert scored[list(table)].to_numpy().tolist() == table.to_numpy().tolist()
        assert scored.loc[[3, 4], ["predicted", "polarity_score"]].to_numpy().tolist() == [["", ""]] * 2
    user.click("Score the English texts instead")
    user.see("Score the Korean texts instead")
    user.click("Use another file")
    user.see("delivery draws the most complaints")
    user.open("score?file=gone")
    user.see("gone is not in your Library")


def test_topics_are_edited_saved_and_used_again(user):
    user.open("score?scored=topics")
    user.see("Save changes")
    user.fill("Name", "<b>물류</b>")
    user.click("Save changes")
    expect(topic_names(user).first).to_have_text("<b>물류</b>")
    user.click("Merge")
    user.choose("Take in the words of", "포장")
    user.click("Merge the two")
    expect(topic_names(user).filter(has_text="포장")).to_have_count(0)
    user.click("Split the topic")
    user.section("박스")
    user.click("Split them off")
    expect(topic_names(user).filter(has_text="박스")).to_have_count(1)
    count = topic_names(user).count()
    user.double_click("Drop the topic")
    expect(topic_names(user)).to_have_count(count - 1)
    user.click("Undo")
    user.fill("A new topic's words", "선물, 부모님")
    user.click("Add the topic")
    user.reload()
    expect(topic_names(user)).to_have_count(count + 1)
    user.click("Save this set")
    user.click("Save the set")
    saved = read_topics(user.download("Topics as Excel"))
    assert (saved["박스"], saved["선물"]) == (["박스"], ["선물", "부모님"]) and "포장" in saved["<b>물류</b>"]

    user.open("score?file=(sample)&scored=topics")
    user.click("Use another set")
    user.click("Use this set")
    expect(topic_names(user).first).to_have_text("<b>물류</b>")
