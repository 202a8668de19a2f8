"""Build, in a browser."""

import re

import pandas as pd
import pytest
from handmade import scored, weights_of
from playwright.sync_api import expect
from screens import SAMPLE, editor, entries, verdict

from kosac_core import load_lexicon
from kosac_core.lexicon.base import Edit
from kosac_ui.server import COOKIE
from kosac_ui.services.unlabelled import Unlabelled
from kosac_ui.services.workspace import Workspace

pytestmark = pytest.mark.slow
FEW = SAMPLE[["text", "label"]][:150].to_csv(index=False)
NO_LABELS = SAMPLE[["text"]].to_csv(index=False)


def workspace_of(user):
    """This visitor's workspace, to change as another tab would."""
    secret = next(cookie["value"] for cookie in user.context.cookies() if cookie["name"] == COOKIE)
    return Workspace(user.server.home / "visitors" / Workspace.visitor(secret).root.name)


def saved_upload(user, name, content):
    user.open("build")
    user.upload(name, content)
    user.click("Only save the corpus")


def test_adapting_is_the_default_and_worse_counts_say_so(user):
    user.open("build")
    user.upload("few.csv", FEW)
    user.build("adapted")
    user.see("of the mix is the lexicon “reviews”", re.compile(r"% for adapted and .*% for reviews"))
    assert workspace_of(user).lexicon("adapted").start_from == "reviews"
    user.section(re.compile("^Counts$"))
    user.reload()
    user.build("counted")
    user.see("It did worse than the bundled lexicon.", "Build again with")
    assert workspace_of(user).lexicon("counted").kind == "counted"


def test_a_renamed_corpus_builds_nothing(user):
    saved_upload(user, "few.csv", FEW)
    workspace = workspace_of(user)
    workspace.save_lexicon("mine", scored({"좋/VA": 1.0}))
    user.fill("Name of the lexicon", "mine")
    user.text("Replace mine").click()
    user.wait_until_idle()
    workspace.rename(workspace.item("corpora", "few"), "other")
    user.click("Build lexicon")
    user.see("few is not in your Library")
    assert (workspace.names("lexicons"), len(workspace.lexicon("mine"))) == (["mine"], 1)


def test_a_double_click_builds_once_and_the_card_downloads_later_edits(user):
    user.open("build?corpus=sample-en")
    user.double_click("Build lexicon", pause=0.3)
    user.see("sample-en is ready")
    workspace, edits = workspace_of(user), (Edit("set", ("zorbly",), "POS"),)
    assert workspace.names("lexicons") == ["sample-en"]
    workspace.set_edits(workspace.item("lexicons", "sample-en"), edits)
    user.reload()
    user.see("It has been changed since")
    assert load_lexicon(user.download("Download lexicon")).find("zorbly") is not None
    keep = user.page.get_by_role("checkbox", name="Keep the edits of")
    expect(keep).to_be_checked()
    user.upload("unrelated.csv", "text,label\n" + "".join(f"a fine day {n},1\na poor day {n},0\n" for n in range(20)))
    user.see("40 rows used")
    expect(keep).not_to_be_checked()


def test_deleting_its_corpus_ends_a_build_with_a_notice(shared, user):
    saved_upload(user, "films.txt", (shared / "nsmc" / "ratings_test.txt").read_bytes())
    user.button("Build lexicon").click()
    user.see("Building from films")
    other = user.second_tab()
    other.open("library?library=corpora")
    other.click("Delete")
    other.click("Yes, delete it")
    user.see("This was stopped, because films was deleted.")


def test_labelling_by_key_is_saved_as_it_goes_and_builds(user):
    truth = dict(zip(SAMPLE["text"], SAMPLE["label"], strict=True))
    user.open("build")
    user.upload("plain.csv", NO_LABELS)
    user.click("Label a little")
    texts = Unlabelled.open(workspace_of(user), "plain").texts

    def press(key, then_shown):
        user.page.keyboard.press(key)
        expect(user.page.locator(".st-key-to-label .text")).to_have_text(texts[then_shown])
        user.wait_until_idle()

    press("3", 1)
    press("0", 0)
    for row in range(3):
        press("1" if truth[texts[row]] == "POS" else "2", row + 1)
    saved = Unlabelled.open(workspace_of(user), "plain")
    assert saved.labels == [truth[text] for text in texts[:3]]
    saved.save("labels", [truth[text] for text in texts[:60]])
    user.reload()
    user.see(re.compile(r"On the same 15 texts, .* for your lexicon and .* for reviews"))
    assert pd.read_csv(user.download("Download labels"))["text"].tolist() == texts[:60].tolist()
    user.click("Build a lexicon from these labels")
    user.see("plain is ready")
    assert len(workspace_of(user).corpus("plain")) == 60


def test_seed_words_are_reviewed_and_saved(user):
    user.open("build")
    user.upload("plain.csv", NO_LABELS)
    user.click("Start from seed words")
    user.fill("Positive seed words", "좋다, 맛있다, 친절하다, 휘황찬란")
    user.fill("Negative seed words", "별로, 실망, 좋다")
    user.see("좋다 cannot be both")
    user.fill("Negative seed words", "별로, 실망, 최악")
    user.see("Not in these texts: 휘황찬란")
    user.double_click(user.page.get_by_role("button", name="Accept").first)
    user.see("Save as a lexicon")
    user.click("Reject")
    user.reload()
    expect(user.page.get_by_role("textbox", name="Negative seed words")).to_have_value("별로, 실망, 최악")
    (accepted, sign), (rejected, _) = Unlabelled.open(workspace_of(user), "plain").decisions
    user.click("Save as a lexicon")
    user.see("plain is ready", "Without labels its accuracy is unknown")
    weights = weights_of(workspace_of(user).lexicon("plain"))
    assert (sign, weights[accepted], rejected in weights) == (1, weights["좋/VA"], False)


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
    for word in ("최악", "노잼", "여운"):
        expect(entries(user).filter(has_text=word).first).to_be_visible()
    user.go("Analyze")
    editor(user).fill("지루하고 돈 아까운 최악의 영화")
    expect(verdict(user)).to_have_text("▼ Negative")
    user.go("Tune")
    user.button("Run the sweep").click()
    expect(user.text("What it shows")).to_be_visible(timeout=900_000)
    assert pd.read_csv(user.download("Download table"))["accuracy"].min() > 0.75
    user.go("Library")
    user.section("Import")
    user.upload(saved)
    user.see(re.compile(f"{len(load_lexicon(saved)):,} entries"))


def test_a_file_without_labels_can_go_straight_to_scoring(user):
    user.open("build")
    user.upload("plain.csv", NO_LABELS)
    user.click("Only want verdicts? Score this file as it is.")
    user.at("Score a file")
    user.see("plain")


def test_figures_on_the_sample_say_that_it_is_easy(user):
    user.open("build")
    user.build("easy")
    user.see("easier than real reviews")
    user.go("Evaluate")
    user.see("easier than real reviews")
