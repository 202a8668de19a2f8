"""Each clause that names a topic, with the verdict of what it says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from ..importing.catalogue import load_lexicon
from ..labels import NEG, NEU, POS
from ..lexicon.model import Lexicon
from ..messages import KosacError
from ..scoring.scorer import Scorer, Scores, in_other_language, prepare
from ..stats import wilson
from ..tokens.arrays import Tokens, ranges
from ..tokens.cache import tokenize_all
from .judging import judge
from .quoting import opinions, typical_first
from .scored import check_readable
from .sets import TopicSet, clean_topics, read_topics
from .suggesting import suggest_topics
from .words import Role, described, locate, opinion_words, spelling

VERDICTS = (NEG, NEU, POS)


@dataclass(frozen=True, eq=False)
class Topics:
    """The topics of some texts. `words` maps each name to its words.

    `found` has a row per clause and topic: `text`, `clause`, `topic`, the word's tokens `start:stop`, `predicted`,
    `polarity_score`, and `clarity`, which says how safely the clause can be quoted for that verdict.
    """

    words: TopicSet
    tokens: Tokens = field(repr=False)
    language: str
    found: pd.DataFrame = field(repr=False)

    def where(self, keep: np.ndarray | pd.Series) -> "Topics":
        """The same topics, with only some of the mentions."""
        return replace(self, found=self.found[keep])

    def about(self, topic: str, verdict: str | None = None) -> "Topics":
        if topic not in self.words:
            raise KosacError("There is no topic called {name}.", name=topic)
        return self.where((self.found["topic"] == topic) & (verdict is None or self.found["predicted"] == verdict))

    @property
    def summary(self) -> pd.DataFrame:
        """A row per topic, the most mentioned first. `low` and `high` bound the share of complaints (95%)."""
        topic, size = self.found["topic"].cat.codes.to_numpy().astype(np.int64), len(self.words)
        cells = np.bincount(3 * topic + self.found["predicted"].cat.codes.to_numpy(), minlength=3 * size)
        complaints, neutral, praise = cells.reshape(size, 3).T
        mentions = complaints + neutral + praise
        texts = np.bincount(pd.unique(self.found["text"].to_numpy(np.int64) * size + topic) % max(size, 1), None, size)
        # One writer's clauses are not independent, so the interval is as wide as the number of texts makes it.
        low, high = wilson(texts * complaints / np.maximum(mentions, 1), texts)
        counts = {"mentions": mentions, "praise": praise, "complaints": complaints, "neutral": neutral, "texts": texts}
        frame = pd.DataFrame({"topic": list(self.words), "words": list(self.words.values()), **counts})
        frame = frame.assign(low=low.clip(0, 1), high=high.clip(0, 1))
        return frame.sort_values("mentions", ascending=False, kind="stable", ignore_index=True)

    @property
    def mentions(self) -> pd.DataFrame:
        """A row per mention: `row` (from 1), `topic`, `quote` (its clause), `predicted` and `polarity_score`."""
        found, clauses = self.found, self.tokens.clauses
        texts = self.tokens.texts.take(pa.array(found["text"])).to_pylist()
        spans = zip(texts, clauses.start[found["clause"]].tolist(), clauses.end[found["clause"]].tolist(), strict=True)
        columns = {"row": found["text"] + 1, "quote": [text[start:end].strip() for text, start, end in spans]}
        frame = found.assign(**columns)[["row", "topic", "quote", "predicted", "polarity_score"]]
        return frame.astype({"topic": "str", "quote": "str", "predicted": "str"}).reset_index(drop=True)

    @property
    def opinions(self) -> pd.Series:
        """For each row of `found`, what it says of its topic: 느리다, 안 좋다, or nothing."""
        return opinions(self.tokens, self.found, self.language)

    def pairs(self, topic: str, verdict: str | None = None, most: int = 10) -> dict[str, int]:
        """What is most often said of a topic, and how often: {"느리다": 41, ...}."""
        said = self.about(topic, verdict).opinions
        return said[said != ""].value_counts().head(most).to_dict()

    def typical(self, most: int) -> "Topics":
        """The mentions to quote: the most typical first, and no near-repeats."""
        return replace(self, found=self.found.loc[list(islice(typical_first(self.tokens, self.found), most))])

    def quotes(self, topic: str, verdict: str | None = None, most: int = 5) -> list[str]:
        return self.about(topic, verdict).typical(most).mentions["quote"].tolist()


class TopicFinder:
    """Finds any set of topics in the same texts. After an edit it scores only the texts that the edit touches."""

    def __init__(self, scorer: Scorer, tokens: Tokens) -> None:
        self.scorer, self.tokens, self.language = scorer, tokens, scorer.lexicon.language
        self.foreign = in_other_language(tokens, self.language)
        clauses, labels = len(tokens.clauses), len(scorer.lexicon.labels)
        # The silent tokens, which texts are scored with them, and the scores. Replaced whole, as threads share it.
        nothing = np.zeros((clauses, labels), dtype=np.float32), np.zeros(clauses, dtype=bool)
        self._last: tuple[np.ndarray, ...]
        self._last = np.zeros(len(tokens.ids), dtype=bool), np.zeros(len(tokens), dtype=bool), *nothing

    def _uses(self, topics: TopicSet) -> pd.DataFrame:
        """Each use of a topic's word. It `judges` if it is itself an opinion, as 비싸다 and 오류 are."""
        owners = pd.DataFrame(
            [(number, spelling(word)) for number, words in enumerate(topics.values()) for word in words],
            columns=["topic", "spelling"],
        ).drop_duplicates()
        owners["word"], words = pd.factorize(owners.pop("spelling"))
        tokens, uses = self.tokens, locate(self.tokens, list(words))
        last = described(tokens)[1][tokens.ids[uses["stop"] - 1]]
        judges = np.isin(last, (Role.ADJECTIVE, Role.VERB, Role.LIGHT_VERB, Role.MAKES_ADJECTIVE, Role.OPINION))
        judges |= words.isin(opinion_words(self.language))[uses["word"]]
        clause = np.searchsorted(tokens.clauses.offsets, uses["start"], side="right") - 1
        uses = uses.assign(judges=judges, clause=clause, text=tokens.clauses.text[clause])
        return uses[~self.foreign[uses["text"]]].merge(owners.astype(int), on="word")

    def _clause_scores(self, uses: pd.DataFrame) -> Scores:
        """A row for every clause, filled in for the texts that have a mention."""
        tokens, lexicon, things = self.tokens, self.scorer.lexicon, uses[~uses["judges"]]
        silent, wanted = np.zeros(len(tokens.ids), dtype=bool), np.zeros(len(tokens), dtype=bool)
        silent[ranges(things["start"].to_numpy(), (things["stop"] - things["start"]).to_numpy())] = True
        wanted[uses["text"]] = True
        before, current, logits, matched = (array.copy() for array in self._last)
        current[np.searchsorted(tokens.offsets, np.flatnonzero(silent != before), side="right") - 1] = False
        stale = wanted & ~current
        for rows in np.split(np.flatnonzero(stale), range(100_000, stale.sum(), 100_000)):
            if len(rows):
                places = ranges(tokens.offsets[rows], tokens.offsets[rows + 1] - tokens.offsets[rows])
                scores = self.scorer.score_clauses(tokens.take(rows), silent[places])
                first = np.searchsorted(tokens.clauses.text, rows)
                clauses = ranges(first, np.searchsorted(tokens.clauses.text, rows, side="right") - first)
                logits[clauses], matched[clauses] = scores.logits, scores.matches > 0
        self._last = silent, current | wanted, logits, matched
        return Scores(lexicon.labels, lexicon.poles, logits, matched, lexicon.threshold)

    def find(self, topics: TopicSet) -> Topics:
        uses = self._uses(topics)
        scores = self._clause_scores(uses)
        # A clause counts once for a topic.
        found = uses[~(uses["clause"] * len(topics) + uses["topic"]).duplicated()].reset_index(drop=True)
        judged = judge(self.scorer.lexicon, self.tokens, scores, found)
        found = found.drop(columns="word").assign(
            topic=pd.Categorical.from_codes(found["topic"], pd.Index(list(topics), dtype="str")),
            predicted=pd.Categorical.from_codes(judged["sign"] + 1, VERDICTS),
            polarity_score=judged["polarity_score"],
            clarity=judged["clarity"],
        )
        return Topics(topics, self.tokens, self.language, found)


def find_topics(
    texts: Iterable[str],
    lexicon: str | Path | Lexicon = "reviews",
    topics: Mapping[str, str | Iterable[str]] | str | Path | None = None,
) -> Topics:
    """What the texts praise and complain about. `topics` is {name: [words]} or a topics file; suggested if None."""
    scorer = Scorer(load_lexicon(lexicon))
    check_polar(scorer.lexicon)
    given = None if topics is None else read_topics(topics) if isinstance(topics, str | Path) else clean_topics(topics)
    tokens = tokenize_all(pd.Series(prepare(texts), dtype="str"), scorer.lexicon.tokenizer, None)
    finder = TopicFinder(scorer, tokens)
    check_readable(finder.foreign, tokens, finder.language)
    return finder.find(suggest_topics(tokens, finder.language) if given is None else given)


def check_polar(lexicon: Lexicon) -> None:
    if not lexicon.poles:
        raise KosacError("This lexicon has no POS and NEG labels, so it cannot tell praise from complaint.")
