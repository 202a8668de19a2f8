"""The analyser for people who program: a lexicon by name, and texts as plain strings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from .importing.catalogue import FEATURES, load_lexicon
from .lexicon.model import Lexicon
from .messages import KosacError
from .scoring.explaining import explain
from .scoring.grammar import Rules
from .scoring.scorer import Scorer, Scores, prepare, tally
from .tokens.arrays import Tokens


class SentimentAnalyzer:
    """`lexicon` is a name, a path or a Lexicon. With "all", `analyze` and `count` answer once per KOSAC feature."""

    def __init__(
        self,
        lexicon: str | Path | Lexicon = "reviews",
        *,
        scoring: str = "multiscale",
        ngram_weights: Mapping[int, float] | None = None,
        negation: bool = True,
        contrast: bool = True,
        intensifiers: bool = True,
    ) -> None:
        options = scoring, dict(ngram_weights or {}), Rules(negation, contrast, intensifiers)
        every = isinstance(lexicon, str) and lexicon == "all"
        self.features = {name: Scorer(load_lexicon(name), *options) for name in FEATURES} if every else {}
        self.scorer = self.features["polarity"] if every else Scorer(load_lexicon(lexicon), *options)
        self.lexicon = self.scorer.lexicon

    def _tokens(self, texts: Iterable[str]) -> Tokens:
        return self.lexicon.tokenizer.tokenize(prepare(texts))

    def _polar(self, texts: Iterable[str]) -> Scores:
        if not self.lexicon.poles:
            raise KosacError("This lexicon has no POS and NEG labels, so it gives no polarity. Use predict or analyze.")
        return self.scorer.score(self._tokens(texts))

    def predict(self, texts: Iterable[str], threshold: float | None = None) -> list[str | None]:
        """The likeliest label of each text, or None without evidence. `reviews` answers NEU for no opinion."""
        return self.scorer.score(self._tokens(texts)).names(threshold)

    def predict_polarity_batch(self, texts: Iterable[str], threshold: float | None = None) -> list[str | None]:
        return self._polar(texts).names(threshold, np.isin(self.lexicon.labels, ("POS", "NEG")))

    def predict_polarity(self, text: str, threshold: float | None = None) -> str | None:
        """ "POS" above the threshold, otherwise "NEG"; None without evidence."""
        return self.predict_polarity_batch([text], threshold)[0]

    def polarity_score(self, text: str) -> float:
        """P(POS) - P(NEG), from -1 to 1."""
        return float(self._polar([text]).polarity[0])

    def analyze(self, text: str, threshold: float | None = None) -> Any:
        """An `Analysis`: the label, probabilities, score and matches."""
        if self.features:
            return {name: explain(scorer, text, threshold=threshold) for name, scorer in self.features.items()}
        return explain(self.scorer, text, threshold=threshold)

    def count(self, text: str) -> dict[str, Any]:
        """How many greedy matches have each label as their `max.value`."""
        tokens = self._tokens([text])

        def tallied(lexicon: Lexicon) -> dict[str, int]:
            return dict(zip(lexicon.labels, tally(lexicon, tokens)[0].tolist(), strict=True))

        return {name: tallied(scorer.lexicon) for name, scorer in self.features.items()} or tallied(self.lexicon)
