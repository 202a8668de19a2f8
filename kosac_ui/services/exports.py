"""What a format changes, in numbers: the verdicts that differ once the exported file is imported again."""

from contextlib import suppress

import numpy as np

from kosac_core.importing import named_corpus
from kosac_core.lexicon import Lexicon, as_read_back, losses
from kosac_core.messages import KosacError, Message
from kosac_core.reading import Corpus
from kosac_core.scoring import Scorer

from .workspace import Workspace

TEXTS = 2500


def changed_verdicts(lexicon: Lexicon, format: str, texts: list[str]) -> int:
    back = as_read_back(lexicon, format)
    tokens = {tokenizer: tokenizer.tokenize(texts) for tokenizer in {lexicon.tokenizer, back.tokenizer}}
    before, after = (np.array(Scorer(each).score(tokens[each.tokenizer]).names()) for each in (lexicon, back))
    return int((before != after).sum())


def corpus_to_try(lexicon: Lexicon, workspace: Workspace) -> Corpus:
    """The saved corpus that the lexicon was built from, or else the sample in its language."""
    if lexicon.source in workspace.names("corpora"):
        with suppress(KosacError):
            corpus = workspace.corpus(lexicon.source)
            if corpus.language == lexicon.language:
                return corpus
    return named_corpus(f"sample-{lexicon.language}")


def format_changes(lexicon: Lexicon, format: str, workspace: Workspace) -> list[Message]:
    """How many verdicts the format changes, and then what it drops. Nothing if it keeps everything."""
    dropped = losses(lexicon, format)
    if not dropped or format not in ("csv", "words"):
        return dropped
    corpus = corpus_to_try(lexicon, workspace)
    texts = corpus.texts.iloc[np.linspace(0, len(corpus) - 1, min(TEXTS, len(corpus))).astype(int)].tolist()
    changed = changed_verdicts(lexicon, format, texts)
    measured = Message(
        "Imported again, this file changes {changed:,} of {total:,} verdicts ({share:.1%}) on {corpus}. "
        "Parquet and Excel change none.",
        changed=changed,
        total=len(texts),
        share=changed / len(texts),
        corpus=corpus.name,
    )
    return [measured, *dropped]
