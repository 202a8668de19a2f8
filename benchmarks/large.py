"""Time and memory at 1,500,000 reviews, in a few minutes: `python -m benchmarks.large`.

The texts get the quick analysis, since everything after it is the same. `speed 1500000` has the full one.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

from kosac_core import held_out_evaluation, load_lexicon, read_corpus
from kosac_core.evaluation import after_edits
from kosac_core.lexicon import Edit
from kosac_ui.services.workspace import Workspace

from .common import COMMAND, header, made_corpus, measured, row


def edit_seconds(folder: Path, corpus: Path) -> float:
    """What the page does on an edit: save it, and find the new held-out accuracy."""
    workspace, lexicon = Workspace(folder), load_lexicon(folder / "lexicon.parquet")
    workspace.save_lexicon("large", lexicon)
    evaluation, laps = held_out_evaluation(lexicon, read_corpus(corpus)), []
    for entry in ("최고/NNG", "최악/NNG", "배우/NNG"):
        began, edits = time.perf_counter(), (Edit("set", (entry,), "NEG", 2.0),)
        workspace.set_edits(workspace.item("lexicons", "large"), edits)
        after_edits(evaluation, edits).intervals()
        laps.append(time.perf_counter() - began)
    return statistics.median(laps)


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["KOSAC_HOME"] = temporary
        folder = Path(temporary)
        corpus = made_corpus(folder, 1_500_000, long=False)
        build: list[str | Path] = [*COMMAND, "build", corpus, "--quick", "--no-test", "--force"]
        header("1,500,000 reviews", "Time", "Peak memory")
        for name, options in {"First build, `--quick`": [], "`--fit`": ["--fit"], "Rebuild": []}.items():
            seconds, memory = measured([*build, *options, "-o", folder / "lexicon.parquet"])
            row(name, f"{seconds:.1f} s", f"{memory:.2f} GB")
        row("An edit, saved, and its new accuracy", f"{edit_seconds(folder, corpus):.2f} s", "")


if __name__ == "__main__":
    main()
