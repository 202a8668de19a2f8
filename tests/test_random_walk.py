"""A restless user on every page: no exception may appear, and no saved item or edit may vanish unasked.

The controls are found on the page, so new ones are walked too. To walk further, or again after a failure:

    KOSAC_WALK_SEED=7 KOSAC_WALK_STEPS=100 KOSAC_WALK_PAGES=library,browse python run.py test tests/test_random_walk.py
"""

import os
import random
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

import pytest
from conftest import ROOT
from driving import Server
from hangul_input import compose
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect
from screens import SAMPLE

from kosac_core import Corpus, build_lexicon
from kosac_core.importing.catalogue import files_needed
from kosac_core.lexicon.base import Edit
from kosac_core.lexicon.editing import with_edits
from kosac_ui.services.workspace import Collection, Workspace

pytestmark = pytest.mark.slow

SEED = int(os.environ.get("KOSAC_WALK_SEED", 0))
STEPS = int(os.environ.get("KOSAC_WALK_STEPS", 8))
PAGES = os.environ.get("KOSAC_WALK_PAGES", ",".join(sorted(path.stem for path in (ROOT / "pages").glob("*.py"))))
FIND_CONTROLS = Path(__file__).with_name("controls.js").read_text(encoding="utf-8")
RUNNING_JOB = '[data-testid="stHorizontalBlock"]:has([data-testid="stProgress"]) > [class*="st-key-cancel"]'

TEXTS = ["", " ", "맛없다", "배송, 포장", "좋다\n별로", "not good", "ㅋㅋㅋ 😀", "SHOP", "가" * 300]
TEXTS += ["<b>*a*</b> {0} %s [(\\", "SELECT * FROM lexicon", "친절한데 배송은 안 빨라요. 어제 받았어요."]
NUMBERS = ["0", "1", "3", "-1", "0.5", "99999"]
FILES = {
    "리뷰.csv": SAMPLE[::5].to_csv(index=False).encode("cp949", "replace"),
    "dated.csv": SAMPLE[::4].assign(date=[f"2024-{n % 12 + 1:02}-01" for n in range(150)]).to_csv(index=False),
    "unlabelled.txt": "\n".join(SAMPLE["text"][:40]),
    "one label.csv": "text,label\n좋아요,POS\n",
    "words.csv": "word,score\n좋다,2\n별로,-1\n",
    "topics.csv": 'topic,words\n배송,"배송,택배"\n',
    "empty.csv": "",
    "damaged.xlsx": b"PK\x03\x04" + bytes(50),
}
DELETES = re.compile("delete|삭제", re.IGNORECASE)
UNDOES = re.compile("undo|되돌리|실행 취소", re.IGNORECASE)
DROPS_EDITS = re.compile("remove|revert|reset|restore|clear|build|제거|빼기|지우|초기화|만들기", re.IGNORECASE)


def stock(workspace):
    """Several items of each kind, so that an action which also hits the next one is noticed."""
    edits = tuple(Edit("set", (entry,), "NEG") for entry in ("배송/NNG", "가격/NNG", "직원/NNG"))
    for name, step in (("shop", 1), ("가게", 3), ("third", 5)):
        part = replace(Corpus.from_texts(SAMPLE["text"][::step], SAMPLE["label"][::step]), name=name)
        workspace.save_corpus(name, part)
        workspace.save_lexicon(name, with_edits(build_lexicon(part), edits))


class Walk:
    def __init__(self, user, seed):
        self.tabs, self.random, self.workspace = [user], random.Random(seed), Workspace(user.server.home)
        self.tried, self.seen, self.trail = Counter(), set(), []

    @property
    def page(self):
        return self.tabs[0].page

    def saved(self):
        """Every item's name, and every lexicon's number of edits. Reading them shows that they still open."""
        names = {kind: set(self.workspace.names(kind)) for kind in get_args(Collection)}
        return names, {name: len(self.workspace.lexicon(name).edits) for name in names["lexicons"]}

    def step(self):
        (names, edits), action = self.saved(), self.act()
        self.tabs[0].wait_until_idle()
        if self.random.random() < 0.8:  # usually see a job through, to reach the controls of its result
            expect(self.page.locator(RUNNING_JOB)).to_have_count(0)
            self.tabs[0].wait_until_idle()
        logged = self.tabs[0].server.news()
        assert "Traceback" not in logged, logged
        assert not self.tabs[0].problems
        names_now, edits_now = self.saved()
        for kind in names:
            lost = len(names[kind]) - len(names_now[kind])  # a rename keeps the number
            assert lost <= bool(DELETES.search(action)), f"Lost {kind}: {names[kind] - names_now[kind]}"
        for name in edits.keys() & edits_now.keys():
            lost = edits[name] - edits_now[name]
            assert lost <= bool(UNDOES.search(action)) or DROPS_EDITS.search(action), f"{name} lost {lost} edits"

    def note(self, action):
        self.trail.append(f"{self.page.url.partition('//')[2].partition('/')[2]}  {action}")
        return action

    def act(self):
        luck, controls = self.random.random(), self.page.evaluate(FIND_CONTROLS)
        if luck < 0.16 or not controls:
            move = self.random.choice([self.reload, self.reload, self.other_tab, self.other_tab, self.back])
            self.note(move.__name__)
            move()
            return ""
        groups = {control["group"]: control for control in self.random.sample(controls, len(controls))}
        control = min(groups.values(), key=self.familiarity)
        self.seen |= groups.keys()
        if control["inLayer"] and self.random.random() < 0.2 * (1 + self.tried[control["group"]]):
            return self.escape()
        self.tried[control["group"]] += 1
        node = self.page.evaluate_handle("index => window.controls[index]", control["index"]).as_element()
        action = self.note(f"{control['kind']} {control['words']!r}")
        getattr(self, control["kind"])(node)
        return action

    def familiarity(self, control):
        """Least for what the last step revealed, so that the walk follows a task to its end."""
        group = control["group"]
        return self.tried[group] + 0.5 * (group in self.seen) + 1.2 * self.random.random()

    def pick(self, options):
        chosen = self.random.choice(options)
        self.trail[-1] += f" {chosen!r:.40}"
        return chosen

    def escape(self):
        self.page.keyboard.press("Escape")
        return self.note("Escape")

    def reload(self):
        self.tabs[0].reload()

    def back(self):
        address = self.page.url
        self.page.go_back()
        if not self.page.url.startswith("http"):
            self.page.goto(address)
        self.page.locator("h1").first.wait_for()

    def other_tab(self):
        """The tab that is left keeps showing what it drew, however the other changes things."""
        if len(self.tabs) == 1:
            self.tabs.append(self.tabs[0].second_tab())
            self.tabs[1].open(self.page.url.removeprefix(f"{self.tabs[0].server.url}/"))
        self.tabs.reverse()
        self.page.bring_to_front()

    def point_at(self, node, x=0.5, y=0.5):
        node.evaluate("node => node.scrollIntoView({ block: 'center' })")
        box = node.bounding_box() or {"x": 0, "y": 0, "width": 0, "height": 0}  # redrawn since it was found
        self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)

    def press(self, count=1):
        self.page.mouse.down(click_count=count)
        self.page.mouse.up(click_count=count)

    def click(self, node):
        self.point_at(node)
        self.press()
        if self.pick(["once", "once", "twice"]) == "twice":
            self.page.wait_for_timeout(self.pick([0, 120, 400]))
            self.press(2)

    def chart(self, node):
        self.point_at(node, self.pick([0.1, 0.3, 0.5, 0.9]), self.pick([0.1, 0.5, 0.9]))
        self.page.wait_for_timeout(150)
        self.press()

    def grid(self, node):
        self.chart(node)
        self.page.keyboard.press("Enter")
        self.page.wait_for_timeout(200)
        self.page.keyboard.insert_text(self.pick(TEXTS))
        self.page.keyboard.press("Enter")

    def select(self, node):
        self.point_at(node)
        self.press()
        options = self.page.get_by_role("option")
        with suppress(BrowserTimeout):  # it may have nothing left to offer
            options.first.wait_for(timeout=3000)
            names = options.all_inner_texts()
            offline = [name for name in names if not files_needed(name.partition(" ")[0])]
            options.nth(names.index(self.pick([*offline, self.random.choice(names)]))).click(timeout=3000)

    def slider(self, node):
        node.focus()
        self.page.keyboard.press(self.pick(["Home", "End", "ArrowLeft", "ArrowRight", "PageUp"]))
        self.page.wait_for_timeout(300)  # a slider waits for more keys

    def text(self, node, values=TEXTS):
        node.focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.press("Delete")
        if len(value := self.pick(values)) < 10:
            compose(self.page, value, lambda: self.page.wait_for_timeout(20))
        else:
            self.page.keyboard.insert_text(value)
        node.evaluate("node => node.blur()")

    def number(self, node):
        self.text(node, NUMBERS)

    def upload(self, node):
        content = FILES[name := self.pick(list(FILES))]
        data = content.encode() if isinstance(content, str) else content
        node.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        self.page.wait_for_timeout(500)  # the file goes up before the page is asked to run


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The owner's, with no public data: a click can start no download, and no job on a large corpus."""
    folder = tmp_path_factory.mktemp("walk")
    stock(Workspace(folder / "home"))
    with Server(folder, KOSAC_DATA=str(folder / "none")) as started:
        yield started


@pytest.mark.parametrize("page", PAGES.split(","))
def test_a_random_walk_finds_no_exception_and_loses_nothing(user, page):
    walk, path = Walk(user, f"{SEED} {page}"), "" if page == "analyze" else page
    names, _ = walk.saved()
    lexicon = walk.random.choice([*sorted(names["lexicons"]) * 2, "reviews", "english"])
    corpus = walk.random.choice([*sorted(names["corpora"]), "sample-ko"])
    start, away = f"{path}?lexicon={lexicon}&corpus={corpus}", 0
    try:
        user.open(start)
        for _ in range(STEPS):
            walk.step()
            away = 0 if walk.page.url.partition("?")[0] == f"{user.server.url}/{path}" else away + 1
            if away > 2:
                walk.note("open the first address")
                walk.tabs[0].open(start)
    except Exception as error:
        error.add_note("\n".join([f"Seed {SEED}, from /{start}. The last steps:", *walk.trail[-20:]]))
        raise
    finally:
        print(*walk.trail, sep="\n")
    assert walk.tried, "The walk found no control."
