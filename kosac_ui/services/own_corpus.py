"""Finding the corpus that a lexicon was built from."""

from contextlib import suppress

import numpy as np

from kosac_core.importing import CORPORA, files_needed, local_copy
from kosac_core.lexicon import Lexicon
from kosac_core.messages import KosacError

from .workspace import Workspace


def is_downloaded(name: str) -> bool:
    return all(map(local_copy, files_needed(name)))


def own_corpus(workspace: Workspace, lexicon: Lexicon) -> str | None:
    """Its name now, if it is here. It is known by its texts: it may have been renamed, and its name reused."""
    if lexicon.seen is None:
        return None
    if lexicon.source in CORPORA:
        return lexicon.source if is_downloaded(lexicon.source) else None
    for name in sorted(workspace.names("corpora"), key=lambda name: name != lexicon.source):
        with suppress(KosacError):
            large_enough = lexicon.start_from or workspace.about("corpora", name)["rows"] >= len(lexicon.seen)
            if large_enough and np.isin(workspace.corpus(name).hashes[:200], lexicon.seen).all():
                return name
    return None
