"""Score a file, in a browser."""

import pytest
from playwright.sync_api import expect
from screens import SAMPLE

from kosac_core.reading import Upload, read_tables

pytestmark = pytest.mark.slow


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
