"""Every page, in a real browser, on one server whose visitors each start with an empty workspace."""

import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from conftest import ROOT
from driving import Server, User
from playwright.sync_api import expect
from screens import REVIEWS, SAMPLE, editor, entries, lit, verdict

from kosac_core import load_lexicon

pytestmark = pytest.mark.slow


def analyze(user, text):
    """Every letter must come back, however the text is cut into clauses."""
    editor(user).fill(text)
    user.wait_until_idle()
    assert "".join("".join(lit(user).all_text_contents()).split()) == "".join(text.split())


def test_upload_build_browse_highlight_sweep_download_and_import(user):
    user.open("build?learn=counts")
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
    analyze(user, "정말 맛있고 친절해요")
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
    user.see(f"{size:,} entries read", "0 lines not used")
    user.click("Save and browse")
    user.at("Browse")
    user.reload()
    user.chosen("Lexicon", "mine 2")
    user.see(f"{size:,} entries in all")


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
    user.click("Scored rows")
    scored = pd.read_csv(user.download("Download CSV"))
    assert set(scored["predicted"].dropna()) >= (set(topics["topic"]) if kind == "topics" else {"POS", "NEG"})


def test_visitors_see_only_their_own(browser, server, user):
    user.open("build")
    user.upload("private.csv", REVIEWS)
    user.see("Use another file", "rows used")
    user.build("secret")
    with User(browser, server) as other:
        other.open("build?lexicon=secret&corpus=private")
        other.see("private is not in your Library")
        other.miss("is ready")
        other.go("Library")
        other.see("Nothing yet", "secret is not in your Library")
        other.section("Corpora")
        other.see("Nothing yet")
    user.reload()
    user.see("secret is ready")
    user.chosen("Or choose a corpus", "private")


def test_markup_stays_plain_text(user):
    review = "=1+1 <script>alert(1)</script> ![x](http://127.0.0.1:{}/x.png) **굵게** :smile: $a$ 맛있다"
    review = review.format(user.server.port)
    odd = "<s>*x*</s> :smile: www.a.invalid a@b.invalid ../'; --"
    labels = {"POS": f"={odd}", "NEG": '@"[a](b)" {k} $limit'}
    table = pd.DataFrame({f"review {odd}": review + " " + SAMPLE["text"], "label": SAMPLE["label"].map(labels)})
    table[f"+{odd}"] = table["label"]

    def plain():
        user.wait_until_idle()
        main = user.page.locator('[data-testid="stMain"], [role="dialog"]')
        links = "a[href*='invalid']:not([href*='?']), a[href='b']"  # the app's own links hold names in their queries
        markup = main.locator(f"script, img, em, s, del, .katex, .text b, {links}")
        assert markup.evaluate_all("all => all.map(each => each.parentElement.innerHTML)") == []
        user.miss("😄")

    user.open("build")
    user.upload("<q>*f* :smile:.csv", table[:120].to_csv(index=False))
    user.click("Reading options")
    user.choose("The first row", "names the columns")
    user.click("Reading options")
    user.see("<q>*f*", "120 rows used")
    plain()
    user.fill("Name of the lexicon", odd)
    user.click("Build lexicon")
    user.see("is ready")
    expect(user.page.locator("h3")).to_have_text(re.compile(r"^<s>\*x\*</s> :.?smile:.? www.*is ready"))
    plain()
    assert set(load_lexicon(user.download("Download lexicon")).labels) == set(labels.values())
    user.choose("Format", "Excel")
    assert b"<f>" not in zipfile.ZipFile(user.download("Download lexicon")).read("xl/worksheets/sheet1.xml")
    assert not list(user.server.home.glob("visitors/*/*.parquet"))

    user.go("Analyze")
    analyze(user, review)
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
    assert "<s>*x*" not in report and "&lt;s&gt;*x*" in report
    user.go("Library")
    plain()
    user.go("Score a file")
    user.upload("odd.json", table[:120].to_json(orient="records"))
    user.see("Scoring the column review <s>*x*</s>")
    plain()
    user.section("By group")
    plain()
    user.click("Scored rows")
    cells = pd.read_csv(user.download("Download CSV"), header=None, dtype="str").stack()
    assert not cells.str.match("[=+@]").any()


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
        printed = ""
        for line in "\n".join(owner.page.locator("pre").all_inner_texts()).splitlines():
            command = line.replace("kosac-explorer", f'"{sys.executable}" -m kosac_ui', 1)  # for this system's shell
            environment = {**server.environment, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
            ran = subprocess.run(
                command, shell=True, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
            )
            assert ran.returncode == 0, ran.stderr
            printed = printed or ran.stdout
        assert accuracy in printed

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
        for collection in ("Lexicons", "Corpora"):
            owner.section(collection)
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
        editor(owner).fill("지루하고 불쾌한 최악의 영화")
        expect(verdict(owner)).to_have_text("▼ Negative")
