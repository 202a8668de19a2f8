"""The bundled lexicon that a corpus can start from and be compared with."""

import pandas as pd

from kosac_core.evaluation import BUNDLED_LEXICONS
from kosac_core.importing import named_lexicon
from kosac_core.labels import NEG, POS
from kosac_core.lexicon import Lexicon
from kosac_core.reading import Corpus


def was_learned_from(lexicon: Lexicon, corpus: Corpus) -> bool:
    """Whether the lexicon has seen most of the corpus, judging by a sample."""
    sample = corpus.hashes[:: 1 + len(corpus) // 2000]
    return lexicon.seen is not None and pd.Index(lexicon.seen).isin(sample).sum() > len(set(sample)) / 2


def suits_bundled(corpus: Corpus) -> bool:
    """Whether the corpus has the bundled lexicon's labels, and texts that are new to it."""
    polar = {POS, NEG} <= set(corpus.label_counts)
    return polar and not was_learned_from(named_lexicon(BUNDLED_LEXICONS[corpus.language]), corpus)
