"""Tune, Evaluate and Compare, in a browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from kosac_core import load_lexicon

pytestmark = pytest.mark.slow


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
