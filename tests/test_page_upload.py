"""Uploading files, in a browser."""

import pandas as pd
import pytest
from handmade import weights_of
from playwright.sync_api import expect
from screens import SAMPLE, stars

from kosac_core import load_lexicon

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
    user.type_in_cell("부정", row=2)
    user.see("2, 3 → NEG")
    user.type_in_cell("neu", row=2)
    user.see("3 → NEU")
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


@pytest.mark.parametrize(("page", "result"), [("build", "41 rows used"), ("score", "Scoring the column")])
def test_a_damaged_file_is_read_once_its_encoding_is_chosen(user, page, result):
    user.open(page)
    user.upload(
        "cut.csv", stars([1, 5] * 20).encode("cp949", "ignore") + "배송이 빨라요".encode("cp949")[:-1] + b",5\n"
    )
    user.see("cut a character in half")
    user.click("Reading options")
    user.choose("Encoding", "CP949")
    user.see("Rows with damaged characters", result)


def test_import_shows_its_guesses_and_asks_between_two_label_columns(user):
    user.open("library?library=import")
    rows = "gain,positive,positive\nliability,positive,negative\nloss,negative,negative\n"
    user.upload("words.csv", "word,finance,general\n" + rows)
    user.see("Which column holds the labels?", "gain · liability")
    user.miss("Save and browse")
    user.choose("Label or score column", "general")
    user.see("liability · loss", "3 entries read", "0 can never match")
    user.click("Save and browse")
    user.at("Browse")
    user.go("Library")
    user.section("Lexicons")
    assert weights_of(load_lexicon(user.download("Download lexicon"))) == {"gain": 2, "liability": -2, "loss": -2}
    user.choose("Format", "CSV")
    user.see("of 400 verdicts")
