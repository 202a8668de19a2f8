"""Tune, Evaluate and Compare, in a browser."""

import re
import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import REVIEWS, entries

from kosac_core import load_lexicon

pytestmark = pytest.mark.slow


def test_tune(user):
    user.open("tune")
    user.see("What it shows", "Always NEG")
    user.section("Two settings")
    user.see("Held-out accuracy for every pair")
    user.section("Learning curve")
    user.see("Training texts")
    user.section("Find the best settings")
    user.page.get_by_test_id("stButton").get_by_text("Find the best settings").click()
    user.see("on validation")
    user.section("One setting at a time")
    user.see("What it shows")
    user.text("Values to try").click()
    user.fill("min_freq", "lots")
    expect(user.page.get_by_test_id("stAlertContentError")).to_be_visible()
    user.fill("min_freq", "1 3")
    user.see("What it shows", "from all of sample-ko")
    first = pd.read_csv(user.download("Download table")).iloc[0]
    assert (first["knob"], first["setting"]) == ("ngrams", "1")
    user.click("Build: ngrams = 1")
    user.at("Build")
    user.see("is ready")
    assert load_lexicon(user.download("Download lexicon")).lengths == [1]


def test_a_sweep_shows_only_under_its_own_choices_and_outlives_a_reload(user):
    user.open("tune?corpus=sample-en&sweep-min_freq=4")
    counted = pd.read_csv(user.download("Download table"))
    user.text("Fitted weights").click()
    user.miss("What it shows")
    user.click("Run the sweep")
    user.reload()
    user.see("What it shows", "min_freq = 4")
    fitted = pd.read_csv(user.download("Download table"))
    assert fitted["entries"].min() > counted["entries"].max()
    user.text("Fitted weights").click()
    user.wait_until_idle()
    assert pd.read_csv(user.download("Download table")).equals(counted)
    user.open("tune?test=gone")
    user.see("gone is not in your Library")


def test_evaluate_from_threshold_to_report(user):
    user.open("build")
    user.upload("cafe.csv", REVIEWS)
    user.see("cafe")
    user.build("mine")
    user.go("Evaluate")
    user.section("What to fix")
    entries(user).first.click()
    user.close_panel()
    user.section("Threshold")
    user.click_point()
    user.see("saved with this lexicon")
    user.reload()
    user.see("saved with this lexicon")
    precision = re.search(r"[\d.]+%", user.text("of the POS verdicts are right").inner_text())[0]
    user.section("Mistakes")
    expect(user.page.locator(".st-key-per-label tr", has_text="POS").locator("td").nth(2)).to_have_text(precision)
    user.section("Cross-validation")
    user.page.get_by_role("spinbutton", name="Folds").fill("2")
    user.page.keyboard.press("Enter")
    user.wait_until_idle()
    if user.text("Run the cross-validation").count():
        user.click("Run the cross-validation")
    user.see("2-fold cross-validation with seed 0", "All folds together")
    with zipfile.ZipFile(user.download("Report with data")) as files:
        assert files.namelist() == ["report.html", "lexicon.parquet", "corpus.parquet"]
        assert "--folds 2 --seed 0" in files.read("report.html").decode()
    user.choose("Lexicon", "reviews")
    user.see("the very corpus that it was built from")
    user.miss("saved with this lexicon")


def test_import_blend_and_compare(user):
    user.open("library?library=import")
    user.upload("words.csv", "word,score\n맛있다,-2\n최악,2\n친절하다,1\n없음,\n")
    user.see("3 entries")
    user.click("Save and browse")
    user.at("Browse")
    user.go("Library")
    user.section("Compare")
    user.choose("Second lexicon", "reviews")
    user.see("Opposite labels (2)")
    user.section("On one test set")
    user.reload()
    user.see("On the same 600 texts", "reviews is better, beyond chance", "McNemar")
    user.section("Blend")
    user.click("Save and browse")
    user.at("Browse")
    user.chosen("Lexicon", "words + reviews")
    user.choose("Lexicon", "english")
    user.go("Evaluate")
    user.chosen("Corpus", "sample-en")
    user.see("Tested on 400 texts")
