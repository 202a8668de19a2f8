"""Build, in a browser."""

import pandas as pd
import pytest
from playwright.sync_api import expect
from screens import entries, verdict

pytestmark = pytest.mark.slow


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
