"""A whole build as the app runs it: learn, test, carry edits over, save, and sum up in a few words."""

from collections.abc import Callable
from dataclasses import dataclass

from .analysis.analyser import Analyser
from .corpus import Corpus
from .exploring.browsing import Browser
from .learning.building import check_labels
from .learning.evaluation import Evaluation
from .learning.holdout import after_edits, build_and_test
from .lexicon.editing import with_edits
from .lexicon.model import Lexicon
from .lexicon.settings import Settings
from .messages import N_
from .progress import Progress
from .storage.workspace import Workspace

Words = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Built:
    name: str
    lexicon: Lexicon
    evaluation: Evaluation | None
    words: Words


def top_words(lexicon: Lexicon, most: int = 10) -> Words:
    """Each label's leading entries, as people read them."""
    if not len(lexicon):
        return {}
    browser = Browser(lexicon.take((lexicon.keys.sizes == lexicon.lengths[0]).nonzero()[0]))
    return {label: browser.entries(browser.opening, label, most)[0]["reading"].tolist() for label in lexicon.labels}


@dataclass(frozen=True, eq=False)
class Order:
    """A lexicon to build and save. It takes over the edits of `keep`. An order that cannot work is refused at once."""

    workspace: Workspace
    corpus: Corpus
    settings: Settings
    name: str
    quick: bool = False
    replace: bool = False
    keep: Lexicon | None = None

    def __post_init__(self) -> None:
        check_labels(self.corpus.label_counts)
        self.workspace.check_free("lexicons", self.name, overwrite=self.replace)

    def deliver(self, progress: Progress, preview: Callable[[Words], None]) -> Built:
        analyser = Analyser(self.corpus.language, self.quick, self.keep.analyser.words if self.keep else ())
        lexicon, evaluation = build_and_test(
            self.corpus, self.settings, analyser, progress=progress, preview=lambda part: preview(top_words(part))
        )
        if self.keep:
            lexicon = with_edits(lexicon, self.keep.edits)
            evaluation = evaluation and after_edits(evaluation, self.keep.edits)
        progress(N_("Saving"), 1, 1)
        taken = not self.replace and self.workspace.taken("lexicons", self.name)  # by another tab, in the meantime
        name = self.workspace.free_name("lexicons", self.name) if taken else self.name
        name = self.workspace.save_lexicon(name, lexicon, overwrite=self.replace)
        return Built(name, lexicon, evaluation, top_words(lexicon))
