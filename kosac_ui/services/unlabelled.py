"""Saved texts without labels, and the user's work on them: seed words, and labels given one at a time.

The texts are distinct and in random order, so the labels are a list for the first of them. Offering the least certain
texts first does no better than that (benchmarks/adapting.py), and would leave no fair texts to test on.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from kosac_core.evaluation import BUNDLED_LEXICONS, Comparison, against_bundled, evaluate_examples
from kosac_core.importing import named_lexicon
from kosac_core.labels import NEG, POS
from kosac_core.learning import Expansion, check_seeds, expand, learn, seed_entries
from kosac_core.lexicon import Settings
from kosac_core.limits import TEXT_CHARS
from kosac_core.messages import N_, KosacError, Progress
from kosac_core.reading import Corpus, Table, clean_texts
from kosac_core.scoring import Scorer
from kosac_core.text import guess_language
from kosac_core.tokens import Examples, Tokenizer, Tokens, tokenize_all, written_form

from .builds import BuildResult, summarise
from .evidence import Texts, examples_of
from .workspace import Item, Workspace

MOST_TEXTS = 50_000
TEST_EVERY = 4  # every fourth text is for testing, and is not learned from until the final build
FEWEST_OF_A_LABEL = 5
CANDIDATES_SHOWN = 6


@dataclass(frozen=True)
class Candidate:
    """`examples` are texts cut into `before`, `match` and `after`."""

    entry: str
    texts: int
    examples: pd.DataFrame


@dataclass(frozen=True)
class Suggestions:
    """The best candidates for 1 and -1, the seeds that the texts lack, and the size of the whole lexicon."""

    candidates: dict[int, list[Candidate]]
    absent: list[str]
    size: int


def save_texts(workspace: Workspace, table: Table, column: str, language: str | None) -> str:
    """Save a column's texts, unless the very same are saved already. Returns their name."""
    texts = clean_texts(table.frame[column])
    texts = texts[texts.str.len().between(1, TEXT_CHARS)].drop_duplicates()
    if texts.empty:
        raise KosacError("The column {column} has no texts. Choose another text column.", column=column)
    frame = texts.sample(min(len(texts), MOST_TEXTS), random_state=0).to_frame("text").reset_index(drop=True)
    about = {
        "text_column": "text",
        "language": language or guess_language(texts) or "ko",
        "file_rows": len(table.frame),
    }
    for name in workspace.names("labelling"):
        saved = workspace.about("labelling", name)
        if about.items() <= saved.items() and workspace.table("labelling", name).frame.equals(frame):
            return name
    wish = table.name.rpartition(".")[0] or table.name
    return workspace.save_table("labelling", workspace.free_name("labelling", wish), frame, about).name


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """The saved texts and their record, as they were when opened. A change to an older record is refused.

    The record has `labels` (None for a skipped text), the typed `positive` and `negative` seed words, and `decisions`:
    each reviewed candidate in turn, with 1 or -1 if it was accepted and 0 if it was rejected.
    """

    workspace: Workspace
    item: Item
    texts: pd.Series
    about: dict[str, Any]
    record: dict[str, Any]

    @classmethod
    def open(cls, workspace: Workspace, name: str) -> "Unlabelled":
        item, saved = workspace.item("labelling", name), workspace.table("labelling", name)
        return cls(workspace, item, saved.frame["text"], saved.about, workspace.record("labelling", name))

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.about["language"])

    @property
    def labels(self) -> list[str | None]:
        return self.record.get("labels", [])

    @property
    def decisions(self) -> list[list[Any]]:
        return self.record.get("decisions", [])

    def save(self, part: str, value: Any) -> None:
        """Change one part of the record, if nothing else has changed that part."""
        now = self.workspace.record("labelling", self.item.name)
        as_opened = {**now, part: self.record[part]} if part in self.record else {k: now[k] for k in now if k != part}
        self.workspace.save_record(self.item, {**now, part: value}, over=as_opened)

    def labelled(self, first: int | None = None) -> pd.DataFrame:
        """`text` and `label` of the labelled texts among the `first`, indexed by their place in the order."""
        labels = pd.Series(self.labels[:first], dtype="str")
        return pd.DataFrame({"text": self.texts[: len(labels)], "label": labels}).dropna()

    def has_enough_labels(self, first: int | None = None) -> bool:
        return min(self.labels[:first].count(label) for label in (POS, NEG)) >= FEWEST_OF_A_LABEL

    def corpus(self, first: int | None = None) -> Corpus:
        rows = self.labelled(first).reset_index(drop=True)
        return Corpus(rows["text"], rows["label"], self.tokenizer.language, self.item.name)

    def _examples(self, first: int | None = None) -> Examples:
        """Analysed afresh: the token cache would keep a copy for every number of labels."""
        corpus = self.corpus(first)
        tokens, y = self.tokenizer.tokenize(corpus.texts.tolist()), (corpus.labels == POS).to_numpy(dtype=np.int8)
        return Examples(tokens, y, (NEG, POS), corpus.hashes, self.tokenizer)

    def test_labels(self, first: int) -> Comparison | None:
        """Adapt the bundled lexicon to the `first` labels, and compare the two on the texts kept for testing."""
        examples, is_test = self._examples(first), self.labelled(first).index % TEST_EVERY == 0
        train, test = examples.take(np.flatnonzero(~is_test)), examples.take(np.flatnonzero(is_test))
        if len(set(train.y)) < 2 or len(set(test.y)) < 2:
            return None
        adapted = learn(train, Settings(), start=named_lexicon(BUNDLED_LEXICONS[self.tokenizer.language]))
        return against_bundled(evaluate_examples(Scorer(adapted), test))

    def seeds(self) -> tuple[tuple[str, ...], ...]:
        """The positive, negative and rejected entries. A typed seed overrides a decision on the same word."""
        typed = [seed_entries(self.record.get(side, ""), self.tokenizer) for side in ("positive", "negative")]
        check_seeds(*typed)
        decided = {entry: sign for entry, sign in self.decisions if entry not in (*typed[0], *typed[1])}
        return tuple(
            (*entries, *(entry for entry in decided if decided[entry] == sign))
            for entries, sign in ((typed[0], 1), (typed[1], -1), ((), 0))
        )

    def tokens(self, progress: Progress) -> Tokens:
        return tokenize_all(self.texts, self.tokenizer, self.workspace.cache_dir, progress=progress)

    def _expand(self, progress: Progress) -> tuple[Expansion, Tokens]:
        seeds, tokens = self.seeds(), self.tokens(progress)
        progress(N_("Finding words like the seeds"), 0, 1)
        return expand(tokens, self.tokenizer, *seeds), tokens

    def suggest(self, progress: Progress) -> Suggestions:
        expansion, tokens = self._expand(progress)
        words, lexicon, candidates = expansion.words, expansion.lexicon(), {}
        for sign in (1, -1):
            best = words[~words["seed"] & (words["weight"] * sign > 0)]
            best = best[~best["entry"].map(written_form).duplicated()].head(CANDIDATES_SHOWN)
            examples = examples_of(lexicon, Texts(self.item.name, tokens), best["entry"].tolist()) if len(best) else []
            candidates[sign] = list(map(Candidate, best["entry"], best["texts"], examples))
        return Suggestions(candidates, expansion.absent, len(words))

    def save_seed_lexicon(self, progress: Progress) -> BuildResult:
        """Save under a free name, and test on the labelled texts if there are enough."""
        lexicon = replace(self._expand(progress)[0].lexicon(), source=self.item.name)
        name = self.workspace.save_lexicon(self.workspace.free_name("lexicons", self.item.name), lexicon)
        evaluation = evaluate_examples(Scorer(lexicon), self._examples()) if self.has_enough_labels() else None
        return summarise(name, lexicon, evaluation)
