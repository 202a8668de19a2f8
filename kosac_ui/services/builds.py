"""A whole build as the app runs it: learn, test, compare, carry edits over, save, and sum up in a few words."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from kosac_core.evaluation import Comparison, Evaluation, after_edits, against_bundled, build_and_test
from kosac_core.learning import check_labels, record_start, tokenizer_for
from kosac_core.lexicon import Lexicon, Settings, with_edits
from kosac_core.messages import N_, KosacError, Progress
from kosac_core.reading import Corpus
from kosac_core.tokens import Tokenizer

from .browsing import Browser
from .workspace import Workspace

Words = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class BuildResult:
    """`comparison` sets the held-out figure beside the bundled lexicon's, where that is a fair test."""

    name: str
    lexicon: Lexicon
    evaluation: Evaluation | None
    comparison: Comparison | None
    words: Words


def top_words(lexicon: Lexicon, most: int = 10) -> Words:
    """Each label's leading entries, as people read them."""
    if not len(lexicon):
        return {}
    browser = Browser(lexicon)
    words = {label: browser.entries(browser.opening, label, most)[0]["reading"].tolist() for label in lexicon.labels}
    return {label: found for label, found in words.items() if found}


def summarise(name: str, lexicon: Lexicon, evaluation: Evaluation | None) -> BuildResult:
    comparison = against_bundled(evaluation) if evaluation else None
    return BuildResult(name, lexicon, evaluation, comparison, top_words(lexicon))


def is_same_build(first: Lexicon, second: Lexicon) -> bool:
    """Whether two lexicons differ in nothing but their edits and threshold."""
    first, second = first.base or first, second.base or second
    return first is second or (first.entries.equals(second.entries) and np.array_equal(first.evidence, second.evidence))


@dataclass(eq=False)
class BuildRequest:
    """A lexicon to build and save. One that cannot work is refused at once.

    `keep_edits_of` and `start_from` name lexicons. They, and the one to be replaced, are taken as they are now.
    """

    workspace: Workspace
    corpus: Corpus
    settings: Settings
    name: str
    quick: bool = False
    replace: bool = False
    keep_edits_of: str = ""
    start_from: str = ""
    _kept: Lexicon | None = field(init=False)
    _start: Lexicon | None = field(init=False)
    _replaced: Lexicon | None = field(init=False)
    _tokenizer: Tokenizer = field(init=False)

    def __post_init__(self) -> None:
        check_labels(self.corpus.label_counts)
        self.name = self.workspace.check_free("lexicons", self.name, overwrite=self.replace)
        self._kept = self.workspace.lexicon(self.keep_edits_of) if self.keep_edits_of else None
        self._start = self.workspace.lexicon(self.start_from) if self.start_from else None
        self._replaced = readable_lexicon(self.workspace, self.name) if self.replace else None
        words = self._kept.tokenizer.words if self._kept else ()
        self._tokenizer = tokenizer_for(self.corpus, self._start, quick=self.quick, words=words)

    def run(self, progress: Progress, preview: Callable[[Words], None]) -> BuildResult:
        lexicon, evaluation = build_and_test(
            self.corpus,
            self.settings,
            self._tokenizer,
            start=self._start,
            progress=progress,
            preview=lambda part: preview(top_words(part)),
        )
        lexicon = record_start(lexicon, self._start, self.start_from)
        progress(N_("Saving"), 1, 1)
        name, lexicon = self._save(lexicon)
        evaluation = evaluation and after_edits(evaluation, lexicon.edits)
        return summarise(name, lexicon, evaluation)

    def _with_kept_edits(self, lexicon: Lexicon, replaced_now: Lexicon | None) -> Lexicon:
        """Edits made to the replaced lexicon while the build ran are always kept."""
        kept = self._kept.edits if self._kept else ()
        if replaced_now is not None and self._replaced is not None:
            if self.keep_edits_of == self.name:
                kept = replaced_now.edits
            else:
                kept += tuple(edit for edit in replaced_now.edits if edit not in self._replaced.edits)
        inherited = () if self.start_from == self.keep_edits_of else lexicon.edits
        return with_edits(lexicon, (*inherited, *kept))

    def _save(self, lexicon: Lexicon) -> tuple[str, Lexicon]:
        """If another lexicon has taken the name in the meantime, that one stays, and this gets a number."""
        workspace, now = self.workspace, readable_lexicon(self.workspace, self.name)
        if now is not None and self._replaced is not None and is_same_build(now, self._replaced):
            name = workspace.change_lexicon(self.name, lambda latest: self._with_kept_edits(lexicon, latest))
            return name, workspace.lexicon(name)
        overwrite = self.replace and now is None  # a damaged file, or none
        taken = not overwrite and workspace.taken("lexicons", self.name)
        name = workspace.free_name("lexicons", self.name) if taken else self.name
        lexicon = self._with_kept_edits(lexicon, None)
        return workspace.save_lexicon(name, lexicon, overwrite=overwrite), lexicon


def readable_lexicon(workspace: Workspace, name: str) -> Lexicon | None:
    """A saved lexicon. A missing or damaged one must not stand in the way of building another."""
    try:
        return workspace.lexicon(name) if name in workspace.names("lexicons") else None
    except KosacError:
        return None
