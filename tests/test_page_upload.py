"""Uploading files, in a browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import SAMPLE, stars

pytestmark = pytest.mark.slow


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
