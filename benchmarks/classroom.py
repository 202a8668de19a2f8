"""Thirty visitors type and browse on a loopback server while another builds NSMC: `python -m benchmarks.classroom`.

Each visitor speaks Streamlit's own WebSocket protocol, since thirty browsers would take the server's processors.
"""

import asyncio
import json
import os
import random
import secrets
import tempfile
import time
from typing import Any

import numpy as np
import pandas as pd
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from kosac_ui.server import COOKIE

from .common import COMMAND, TEST, header, peak_memory, row, serving

VISITORS, PAUSE, MOST_SECONDS = 30, (2.0, 6.0), 240


class Visitor:
    def __init__(self, socket: Any, laps: list[float], errors: list[str]) -> None:
        self.socket, self.laps, self.errors = socket, laps, errors
        self.elements: list[tuple[str, Any, str]] = []

    async def ask(self, page: str, query: str = "", fragment: str = "", **widget: Any) -> None:
        """Run a page, or change one widget on it, and wait for the whole answer."""
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.query_string, state.fragment_id = page, query, fragment
        if widget:
            state.widget_states.widgets.add(**widget)
        began, self.elements = time.perf_counter(), []
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
            if kind := answer.delta.new_element.WhichOneof("type"):
                element = getattr(answer.delta.new_element, kind)
                self.elements.append((kind, element, answer.delta.fragment_id))
                if kind == "exception" or (kind == "alert" and element.format == element.ERROR):
                    self.errors.append(str(element))
            if answer.HasField("script_finished") and answer.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self.laps.append(time.perf_counter() - began)
                return

    def find(self, kind: str, text: str) -> tuple[str, str]:
        return next(
            (item.id, fragment) for found, item, fragment in self.elements if found == kind and text in str(item)
        )

    def shows(self, text: str) -> bool:
        return any(text in str(element) for _, element, _ in self.elements)


async def study(visitor: Visitor, texts: list[str], chance: random.Random, built: asyncio.Event) -> None:
    async def pause() -> bool:
        await asyncio.sleep(chance.uniform(*PAUSE))
        return not built.is_set()

    while await pause():
        await visitor.ask("")
        editor, fragment = visitor.find("bidi_component", "-editor")
        for text in chance.sample(texts, 2):
            await pause()
            revision = next(
                json.loads(item.json)["revision"]
                for kind, item, _ in visitor.elements
                if getattr(item, "id", "") == editor
            )
            await visitor.ask(
                "", fragment=fragment, id=editor, json_value=json.dumps({"typed": {"text": text, "revision": revision}})
            )
            if not visitor.shows("verdict"):
                visitor.errors.append("no verdict")
        await pause()
        await visitor.ask("browse")
        await pause()
        await visitor.ask(
            "browse", id=visitor.find("text_input", "search")[0], string_value=chance.choice(texts).split()[0]
        )


async def build(visitor: Visitor, built: asyncio.Event) -> float:
    await visitor.ask("build")
    began = time.perf_counter()
    await visitor.ask("build", id=visitor.find("button", "Build lexicon")[0], trigger_value=True)
    while not visitor.shows("is ready") and time.perf_counter() - began < MOST_SECONDS:
        await asyncio.sleep(1)
        await visitor.ask("build")
    if not visitor.shows("is ready"):
        visitor.errors.append("the build did not finish")
    built.set()
    return time.perf_counter() - began


async def lesson(address: str, server: psutil.Process) -> None:
    laps: list[float] = []
    errors: list[str] = []

    async def arrive(times: list[float]) -> Visitor:
        cookie = {"Cookie": f"{COOKIE}={secrets.token_urlsafe(32)}"}
        url = address.replace("http", "ws") + "/_stcore/stream"
        return Visitor(await connect(url, additional_headers=cookie, max_size=None, proxy=None), times, errors)

    texts, built = pd.read_csv(TEST, sep="\t")["document"].dropna().tolist(), asyncio.Event()
    teacher = await arrive([])
    for page in ("", "browse"):  # the teacher has the app open before the class comes in
        await teacher.ask(page, "corpus=nsmc-train")
    class_ = [study(await arrive(laps), texts, random.Random(seed), built) for seed in range(VISITORS)]
    with peak_memory(server) as peak:
        seconds, *_ = await asyncio.gather(build(teacher, built), *class_)
    header(f"{VISITORS} visitors and one NSMC build", "")
    row("Answers", len(laps))
    row("Errors", len(errors), *errors[:3])
    row("Within a second", f"{np.mean(np.array(laps) <= 1):.1%}")
    row("Median, 95th percentile", f"{np.median(laps):.2f} s, {np.quantile(laps, 0.95):.2f} s")
    row("The build", f"{seconds:.0f} s")
    row("Peak memory", f"{peak():.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["KOSAC_HOME"] = home
        with serving([*COMMAND, "--no-browser", "--shared"]) as running:
            asyncio.run(lesson(*running))
