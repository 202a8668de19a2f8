"""The recipe for the bundled `reviews` lexicon."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..catalogue import named_corpus
from ..corpus import Corpus
from ..disk import BUNDLED
from ..lexicon.model import Lexicon
from ..lexicon.settings import Settings
from ..messages import N_
from ..progress import Progress, quiet
from ..reading import read_corpus
from ..tokens.cache import tokenize_corpus
from .building import learn

CREDIT = N_(
    "Learned by KOSAC Explorer from the Naver sentiment movie corpus (CC0), Naver shopping reviews (public domain), "
    "KoBEST SentiNeg (SK Telecom, CC BY-SA 4.0) and model-written sentences. Licence: CC BY-SA 4.0."
)


def build_reviews(progress: Progress = quiet) -> Lexicon:
    """The small sets weigh more, so that films do not drown out everything else."""
    parts = [
        (named_corpus("nsmc-train"), 1.0),
        (named_corpus("shopping"), 5.0),
        (named_corpus("sentineg-train"), 5.0),
        (read_corpus(BUNDLED / "everyday-ko.tsv"), 8.0),
    ]
    texts = pd.concat([corpus.texts for corpus, _ in parts], ignore_index=True)
    labels = pd.concat([corpus.labels for corpus, _ in parts], ignore_index=True)
    importance = np.concatenate([np.full(len(corpus), weight) for corpus, weight in parts])
    lexicon = learn(
        tokenize_corpus(Corpus(texts, labels), progress=progress),
        Settings(fit=True),
        importance=importance,
        progress=progress,
    )
    # No settings: a twin built from any one of these corpora would not stand for it.
    return replace(lexicon, settings=None, credit=CREDIT, source="nsmc-train, shopping, sentineg-train, everyday-ko")
