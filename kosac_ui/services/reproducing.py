"""The commands and files from which a report's figures come out again."""

import io
import re
import zipfile
from dataclasses import dataclass
from importlib.metadata import version
from platform import python_version

import pandas as pd

from kosac_core import __version__
from kosac_core.evaluation import CrossValidation, Evaluation
from kosac_core.importing import CORPORA, LEXICONS
from kosac_core.labels import NEG, NEU, POS
from kosac_core.lexicon import Lexicon, lexicon_bytes
from kosac_core.reading import Corpus

CITATION = f"The KOSAC Explorer project. KOSAC Explorer (version {__version__}) [Computer software]."
LEXICON_FILE, CORPUS_FILE, START_FILE = "lexicon.parquet", "corpus.parquet", "start.parquet"
_BARE = re.compile(r"-{1,2}[a-z][a-z-]*|[A-Za-z0-9][A-Za-z0-9_.-]*")
_NEVER_LITERAL = re.compile(r'["$`%!\\“”„\x00-\x1f]')  # one shell or another acts on these inside double quotes


def command_line(arguments: list[str]) -> str | None:
    """One line that cmd, PowerShell and a POSIX shell all read as these arguments, or None if there is none."""
    if any(not argument or _NEVER_LITERAL.search(argument) for argument in arguments):
        return None
    return " ".join(argument if _BARE.fullmatch(argument) else f'"{argument}"' for argument in arguments)


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("kiwipiepy", "numpy", "scikit-learn")}
    return {"KOSAC Explorer": __version__, "Python": python_version(), **libraries}


@dataclass(frozen=True, eq=False)
class Study:
    """What a report is about. `name` is the lexicon's."""

    name: str
    lexicon: Lexicon
    corpus: Corpus
    evaluation: Evaluation
    folds: CrossValidation | None = None

    @property
    def needs_files(self) -> bool:
        return self.name not in LEXICONS or self.corpus.name not in CORPORA

    @property
    def has_plain_names(self) -> bool:
        """Whether the saved names can stand in a command."""
        names = [self.name, self.corpus.name]
        return command_line(names) is not None and not any(name.startswith("-") for name in names)

    def _corpus_arguments(self, with_files: bool) -> list[str]:
        if not with_files or self.corpus.name in CORPORA:
            return [self.corpus.name]
        arguments = [CORPUS_FILE, "--text-column", "text", "--label-column", "label"]
        labels = list(self.corpus.label_counts)
        kept = ",".join(f"{label}={label}" for label in labels)  # or labels such as 1 to 5 would be read as ratings
        if not set(labels) <= {POS, NEU, NEG} and command_line([kept]) and not re.search("[,=]", "".join(labels)):
            arguments += ["--labels", kept]
        return [*arguments, "--language", self.corpus.language]

    def evaluate_commands(self, *, with_files: bool) -> list[str]:
        """The commands that print the report's figures: from the saved names, or from the files of `archive`."""
        lexicon = LEXICON_FILE if with_files and self.name not in LEXICONS else self.name
        common = ["kosac-explorer", "evaluate", lexicon, *self._corpus_arguments(with_files)]
        common += ["--scoring", self.evaluation.scorer.scoring, "--threshold", repr(float(self.evaluation.threshold))]
        commands = [common if self.evaluation.seed is None else [*common, "--held-out"]]
        if self.folds:
            commands.append([*common, "--folds", str(len(self.folds.folds)), "--seed", str(self.folds.seed)])
        return [line for command in commands if (line := command_line(command))]

    def build_command(self, *, with_files: bool) -> str | None:
        """The command that learns the lexicon again without its edits, if this corpus is its own."""
        base = self.lexicon.base or self.lexicon
        if base.settings is None or self.evaluation.seed is None:
            return None
        options = base.settings.options() + ["--quick"] * base.tokenizer.quick
        options += [part for word in base.tokenizer.words for part in ("--word", word)]
        if base.start_from:
            options += ["--start-from", START_FILE if with_files and self._has_own_start else base.start_from]
        corpus = self._corpus_arguments(with_files)
        return command_line(["kosac-explorer", "build", *corpus, "-o", "rebuilt.parquet", *options])

    @property
    def _has_own_start(self) -> bool:
        return bool(self.lexicon.start_from) and self.lexicon.start_from not in LEXICONS

    def archive(self, report: str) -> bytes:
        """The report, with whatever its commands need that is not built in."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
            files.writestr("report.html", report)
            if self.name not in LEXICONS:
                files.writestr(LEXICON_FILE, lexicon_bytes(self.lexicon))
            if self._has_own_start and self.lexicon.start is not None:
                files.writestr(START_FILE, lexicon_bytes(self.lexicon.start))
            if self.corpus.name not in CORPORA:
                rows = pd.DataFrame({"text": self.corpus.texts, "label": self.corpus.labels})
                files.writestr(CORPUS_FILE, rows.to_parquet(index=False))
        return packed.getvalue()
