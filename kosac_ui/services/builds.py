"""A whole build as the app runs it: learn, test, carry edits over, save, and sum up in a few words."""

from collections.abc import Callable
from dataclasses import dataclass

from kosac_core.corpus import Corpus
from kosac_core.evaluation.holdout import after_edits, build_and_test
from kosac_core.evaluation.measuring import Evaluation
from kosac_core.learning.building import check_labels
from kosac_core.lexicon.editing import with_edits
from kosac_core.lexicon.model import Lexicon
from kosac_core.lexicon.settings import Settings
from kosac_core.messages import N_
from kosac_core.progress import Progress
from kosac_core.tokens.tokenizer import Tokenizer

from .browsing import Browser
from .workspace import Workspace

Words = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class BuildResult:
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
class BuildRequest:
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

    def run(self, progress: Progress, preview: Callable[[Words], None]) -> BuildResult:
        tokenizer = Tokenizer(self.corpus.language, self.quick, self.keep.tokenizer.words if self.keep else ())
        lexicon, evaluation = build_and_test(
            self.corpus, self.settings, tokenizer, progress=progress, preview=lambda part: preview(top_words(part))
        )
        if self.keep:
            lexicon = with_edits(lexicon, self.keep.edits)
            evaluation = evaluation and after_edits(evaluation, self.keep.edits)
        progress(N_("Saving"), 1, 1)
        taken = not self.replace and self.workspace.taken("lexicons", self.name)  # by another tab, in the meantime
        name = self.workspace.free_name("lexicons", self.name) if taken else self.name
        name = self.workspace.save_lexicon(name, lexicon, overwrite=self.replace)
        return BuildResult(name, lexicon, evaluation, top_words(lexicon))
