"""What several browser tests upload, and how they read the screen."""

import pandas as pd
from conftest import ROOT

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
