"""Every page, in a real browser, on one server whose visitors each start with an empty workspace."""

import re
import shlex
import subprocess
import zipfile

import pandas as pd
import pytest
from conftest import ROOT
from driving import COMMAND, Server, User
from playwright.sync_api import expect

from kosac_core import load_lexicon
from kosac_core.reading import Upload, read_tables

pytestmark = pytest.mark.slow

SAMPLE = pd.read_csv(ROOT / "data" / "sample-ko.tsv", sep="\t", dtype="str")
REVIEWS = SAMPLE[["text", "label"]].to_csv(index=False)
PAGES = ["Analyze", "Browse", "Build", "Tune", "Evaluate", "Score a file", "Library"]


def editor(user):
    return user.page.locator(".st-key-editor textarea")


def lit(user):
    return user.page.locator(".st-key-lit .text")


def verdict(user):
    return user.page.locator(".verdict b")


def entries(user):
    return user.page.locator("tr.link td:first-child")


def stars(ratings):
    return pd.DataFrame({"리뷰": SAMPLE["text"][: len(ratings)], "별점": ratings}).to_csv(index=False)


def test_upload_build_browse_highlight_sweep_download_and_import(user):
    user.open("build")
    user.upload("내 리뷰.csv", REVIEWS.encode("cp949", "replace"))
    user.see("600 rows used", "Use another file")
    user.build("mine")
    expect(user.text("mine is ready")).to_be_in_viewport()
    expect(user.page.get_by_label("Name of the lexicon")).to_have_value("")
    saved = user.download("Download lexicon")
    size = len(load_lexicon(saved))
    user.see(f"mine is ready: {size:,} entries")

    user.click("Browse it")
    user.see(f"{size:,} entries in all")
    user.fill("Search", "맛있어요")
    expect(entries(user).first).to_contain_text("맛있/VA")
    assert "맛있/VA" in set(pd.read_csv(user.download("Download"))["entry"])

    user.go("Analyze")
    user.chosen("Lexicon", "mine")
    editor(user).fill("정말 맛있고 친절해요")
    expect(lit(user)).to_have_text("정말 맛있고 친절해요")
    expect(verdict(user)).to_have_text("▲ Positive")

    user.go("Tune")
    user.chosen("Corpus", "내 리뷰")
    user.see("What it shows")
    assert "min_freq" in set(pd.read_csv(user.download("Download table"))["knob"])
    user.go("Analyze")
    expect(editor(user)).to_have_value("정말 맛있고 친절해요")

    user.go("Library")
    user.section("Import")
    user.upload(saved)
    user.see(f"{size:,} entries read, 0 lines not used")
    user.click("Save and browse")
    user.at("Browse")
    user.reload()
    user.chosen("Lexicon", "mine 2")
    user.see(f"{size:,} entries in all")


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


def test_tune(user):
    user.open("tune")
    user.see("What it shows")
    user.section("Two knobs")
    user.see("Held-out accuracy for every pair")
    user.section("Learning curve")
    user.see("Training texts")
    user.section("Find the best settings")
    user.page.get_by_test_id("stButton").get_by_text("Find the best settings").click()
    user.see("on validation")
    user.section("One knob at a time")
    user.see("What it shows")
    user.text("Values to try").click()
    user.fill("min_freq", "lots")
    expect(user.page.get_by_test_id("stAlertContentError")).to_be_visible()
    user.fill("min_freq", "1 3")
    user.see("What it shows")
    first = pd.read_csv(user.download("Download table")).iloc[0]
    assert (first["knob"], first["setting"]) == ("ngrams", "1")
    user.click("Build: ngrams = 1")
    user.at("Build")
    user.see("is ready")
    assert load_lexicon(user.download("Download lexicon")).lengths == [1]


def test_score_a_file(user):
    table = SAMPLE.drop(columns="label").assign(id=[f"{number:05}" for number in range(len(SAMPLE))])
    table.loc[3, "text"] = ""
    user.open("score")
    user.upload("shop.csv", table.to_csv(index=False))
    user.see("No verdict")
    for title in ("Overview", "By group", "Over time", "Praise and complaint", "Compare two"):
        user.section(title)
        user.see("Click a bar to read its texts.")
        user.click_point(largest=True)
        user.miss("Click a bar to read its texts.")
        expect(user.page.locator(".review").first).to_be_visible()
    user.reload()
    for title in ("Download CSV", "Download Excel"):
        saved = user.download(title)
        scored = read_tables([Upload(saved.name, saved.read_bytes())]).frame
        assert list(scored) == [*table, "predicted", "polarity_score", "matches"]
        assert scored[list(table)].to_numpy().tolist() == table.to_numpy().tolist()
    user.click("Use another file")
    user.click("Try it on the sample reviews")
    user.see("No verdict")


def test_ratings_and_labels_are_shown_changed_and_kept(user):
    user.open("build")
    user.upload("stars.csv", stars([1, 2, 3, 4, 5] * 20))
    user.see("80 rows used, 20 left out", "3 → left out")
    assert len(pd.read_csv(user.download("Rows left out"))) == 20
    user.text("Keep the middle as NEU").click()
    user.see("100 rows used", "NEU 20")
    user.click("Change the labels")
    user.type_in_cell("awful", row=0)
    user.see("1 → awful")
    user.go("Browse")
    user.go("Build")
    user.see("1 → awful", "NEU 20")
    user.build("four")
    user.click("Browse it")
    expect(user.page.locator("caption")).to_contain_text(["POS", "NEG", "NEU", "awful"])


def test_unusable_and_ambiguous_files(user):
    user.open("build")
    user.upload("photo.csv", b"\x89PNG\r\n\x1a\n" + bytes(200))
    user.see("photo.csv is not a table or plain text")
    user.click("Use another file")
    user.upload("same.csv", stars([5] * 30))
    user.see("30 rows used")
    user.click("Use another file")
    user.upload(
        "two.csv",
        SAMPLE.assign(b=SAMPLE["text"][::-1].to_numpy())[["text", "b", "label"]].to_csv(
            index=False, header=["first", "second", "label"]
        ),
    )
    user.see("I have checked")
    user.miss("Build lexicon")
    user.choose("Text column", "first")
    user.text("I have checked").click()
    user.click("Only save the corpus")
    user.chosen("Or choose a corpus", "two")


@pytest.mark.parametrize("kind", ["topics", "english"])
def test_other_labels_and_languages_work_on_every_page(user, kind):
    topics = SAMPLE[SAMPLE["topic"].isin(SAMPLE["topic"].unique()[:3])]
    three = pd.DataFrame({"text": topics["text"], "label": topics["topic"]}).to_csv(index=False)
    user.open("build")
    user.upload("other.csv", three if kind == "topics" else (ROOT / "data" / "sample-en.tsv").read_bytes())
    user.see("Use another file", "rows used")
    user.build("other")
    for title, words in [
        ("Analyze", "The sum is the log-odds"),
        ("Browse", "entries in all"),
        ("Tune", "What it shows"),
        ("Evaluate", "the most confident first"),
    ]:
        user.go(title)
        user.see(words)
    user.go("Score a file")
    user.click("Try it on the sample reviews")
    user.see("No verdict")
    user.section("By group")
    user.see("with their sizes")


def test_import_blend_and_compare(user):
    user.open("library?library=import")
    user.upload("words.csv", "word,score\n맛있다,-2\n최악,2\n친절하다,1\n없음,\n")
    user.see("3 entries read, 1 line not used")
    user.click("Save and browse")
    user.at("Browse")
    user.go("Library")
    user.section("Compare")
    user.choose("Second lexicon", "reviews")
    user.see("Opposite labels (2)")
    user.section("On one test set")
    user.see("On the same 600 texts")
    user.section("Blend")
    user.click("Save and browse")
    user.at("Browse")
    user.chosen("Lexicon", "words + reviews")
    user.choose("Lexicon", "english")
    user.go("Evaluate")
    user.chosen("Corpus", "sample-en")
    user.see("Tested on 400 texts")


def test_visitors_see_only_their_own(browser, server, user):
    user.open("build")
    user.upload("private.csv", REVIEWS)
    user.see("Use another file", "rows used")
    user.build("secret")
    with User(browser, server) as other:
        other.open("build?lexicon=secret&corpus=private")
        other.chosen("Or choose a corpus", "sample-ko")
        other.miss("is ready")
        other.go("Library")
        other.see("Nothing yet")
        other.chosen("Lexicon", "reviews")
        other.section("Corpora")
        other.see("Nothing yet")
    user.reload()
    user.see("secret is ready")
    user.chosen("Or choose a corpus", "private")


def test_markup_stays_plain_text(user):
    review = "=1+1 <script>alert(1)</script> ![x](http://127.0.0.1:{}/x.png) **굵게** :smile: $a$ 맛있다"
    review = review.format(user.server.port)
    odd = "<b>*x*</b> :smile: www.a.invalid a@b.invalid ../'; --"
    labels = {"POS": f"={odd}", "NEG": '@"[a](b)" {k} $limit'}
    table = pd.DataFrame({f"review {odd}": review + " " + SAMPLE["text"], "label": SAMPLE["label"].map(labels)})
    table[f"+{odd}"] = table["label"]

    def plain():
        user.settle()
        main = user.page.locator('[data-testid="stMain"], [role="dialog"]')
        expect(main.locator("script, img, em, del, .katex, a[href*='invalid'], a[href='b'], .text b")).to_have_count(0)
        user.miss("😄")

    user.open("build")
    user.upload("<i>*f* :smile:.csv", table[:120].to_csv(index=False))
    user.click("Reading options")
    user.choose("The first row", "names the columns")
    user.click("Reading options")
    user.see("<i>*f*", "120 rows used")
    plain()
    user.fill("Name of the lexicon", odd)
    user.click("Build lexicon")
    user.see("is ready")
    expect(user.page.locator("h3")).to_have_text(re.compile(r"^<b>\*x\*</b> :.?smile:.? www.*is ready"))
    plain()
    assert set(load_lexicon(user.download("Download lexicon")).labels) == set(labels.values())
    user.choose("Format", "Excel")
    assert b"<f>" not in zipfile.ZipFile(user.download("Download lexicon")).read("xl/worksheets/sheet1.xml")
    assert not list(user.server.home.glob("visitors/*/*.parquet"))

    user.go("Analyze")
    editor(user).fill(review)
    expect(lit(user)).to_have_text(review)
    plain()
    user.go("Browse")
    entries(user).first.click()
    expect(user.dialog.locator(".review").first).to_be_visible()
    plain()
    user.close_panel()
    user.section("Chart")
    plain()
    user.section("SQL")
    user.click("Run")
    user.see(re.compile(r"^\d+ rows\.$"))
    user.go("Tune")
    user.see("What it shows")
    plain()
    user.go("Evaluate")
    user.see("the most confident first")
    plain()
    report = user.download("Report").read_text(encoding="utf-8")
    assert "<b>*x*" not in report and "&lt;b&gt;*x*" in report
    user.go("Library")
    plain()
    user.go("Score a file")
    user.upload("odd.json", table[:120].to_json(orient="records"))
    user.see("No verdict")
    user.section("By group")
    user.click_point(largest=True)
    user.miss("Click a bar to read its texts.")
    plain()
    cells = pd.read_csv(user.download("Download CSV"), header=None, dtype="str").stack()
    assert not cells.str.match("[=+@]").any()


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


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_lesson_opens(user, language):
    for lesson in range(1, 7):
        user.open(f"learn?lesson={lesson}&lang={language}")
        expect(user.page.get_by_test_id("stProgress")).to_have_count(0)
        user.see("English" if language == "ko" else "한국어")
        expect(user.page.get_by_test_id("stAlertContentError")).to_have_count(0)


def test_nsmc_with_progress_cancel_and_reload(shared, user):
    user.open("build")
    user.upload(shared / "nsmc" / "ratings_train.txt")
    user.see("149,995 rows used")
    user.fill("Name of the lexicon", "nsmc")
    user.button("Build lexicon").click()
    expect(user.text("Preview, from a random part")).to_be_visible()
    user.button("Cancel").click()
    user.see("Cancelled.")
    user.fill("Name of the lexicon", "nsmc")
    user.button("Build lexicon").click()
    expect(user.page.get_by_test_id("stProgress")).to_be_visible()
    user.go("Library")
    user.reload()
    user.page.get_by_test_id("stTopNavLink").filter(has_text="Build").filter(visible=True).click()
    expect(user.text("nsmc is ready")).to_be_visible(timeout=900_000)
    saved = user.download("Download lexicon")
    user.click("Browse it")
    for word in ("최악", "노잼", "뭉클"):
        expect(entries(user).filter(has_text=word).first).to_be_visible()
    user.go("Analyze")
    user.click("Complaint")
    expect(verdict(user)).to_have_text("▼ Negative")
    user.go("Tune")
    user.button("Run the sweep").click()
    expect(user.text("What it shows")).to_be_visible(timeout=900_000)
    assert pd.read_csv(user.download("Download table"))["accuracy"].min() > 0.75
    user.go("Library")
    user.section("Import")
    user.upload(saved)
    user.see(f"{len(pd.read_csv(saved)):,} entries read, 0 lines not used")


def test_the_owners_work_outlasts_a_restart(browser, tmp_path):
    with Server(tmp_path) as server, User(browser, server) as owner:
        owner.open("build")
        owner.see("Score a file")  # a deep link on a fresh server has the navigation too
        owner.upload("shop.csv", REVIEWS)
        owner.see("Use another file", "rows used")
        owner.build("my shop")
        owner.click("See its mistakes")
        owner.see("the most confident first")
        accuracy = owner.page.get_by_test_id("stMetricValue").first.inner_text()
        report = owner.download("Report")
        owner.context.set_offline(True)
        owner.page.goto(report.as_uri())
        expect(owner.page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
        owner.page.get_by_text(accuracy).first.wait_for()
        for line in owner.page.locator("pre").inner_text().splitlines():
            command = [*COMMAND, *shlex.split(line)[1:]]
            environment = {**server.environment, "PYTHONPATH": str(ROOT)}
            ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
            assert ran.returncode == 0, ran.stderr
        assert accuracy in ran.stdout

    with Server(tmp_path) as server, User(browser, server) as owner:
        owner.open("library?lexicon=my+shop")
        owner.miss("private to your browser")
        owner.click("Rename")
        owner.fill("New name", "reviews")
        owner.click("Save")
        owner.see("reviews is the name of something built in")
        owner.fill("New name", "renamed")
        owner.click("Save")
        owner.chosen("Lexicon", "renamed")
        for shelf in ("Lexicons", "Corpora"):
            owner.section(shelf)
            owner.click("Delete")
            owner.click("Yes, delete it")
            owner.see("Nothing yet")
        assert not list(server.home.glob("*/k-*.parquet"))


def test_kosac_is_taken_by_upload_when_offline(shared, browser, tmp_path):
    with Server(tmp_path, KOSAC_DATA=str(tmp_path)) as server, User(browser, server) as owner:
        owner.open()
        owner.text("KOSAC's six features").click()
        owner.click("Download")
        owner.see("The KOSAC_DATA folder has no kosac/polarity.csv")
        owner.upload("polarity.csv", "ngram,POS\n")
        owner.see("not one of the published files")
        owner.upload(*sorted((shared / "kosac").glob("*.csv")))
        expect(owner.page.locator("caption")).to_have_count(6)
        owner.choose("Lexicon", "polarity-blend")
        owner.click("Complaint")
        expect(verdict(owner)).to_have_text("▼ Negative")
