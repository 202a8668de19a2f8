"""The arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from kosac_core.messages import KosacError

File = Annotated[Path, typer.Argument(help="A CSV, TSV, text, Excel, JSON or Parquet file.")]
Files = Annotated[list[Path], typer.Argument(help="A labelled file, one file per label, or a name from the app.")]
LexiconName = Annotated[str, typer.Argument(help="A lexicon file, a built-in name, or a name saved in the app.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write. Its ending chooses the format.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON. Shares run from 0 to 1.")]
Scoring = Annotated[str, typer.Option(help="multiscale or greedy.")]
Threshold = Annotated[
    float | None,
    typer.Option(min=-1, max=1, help="The polarity score above which a text is POS. Default: the lexicon's."),
]
Fit = Annotated[bool, typer.Option("--fit", help="Learn a weight per entry.")]
TextColumn = Annotated[str | None, typer.Option(help="The column of texts, by name or number.")]
LabelColumn = Annotated[str | None, typer.Option(help="The column of labels or ratings, by name or number.")]
Labels = Annotated[str | None, typer.Option(help="Rename values, or leave them out: 1=NEG,2=,3=POS.")]
Neutral = Annotated[bool, typer.Option("--neutral", help="Keep middle ratings, as NEU.")]
Scale = Annotated[int | None, typer.Option(help="The top of the rating scale: 5, 10 or 100.")]
Sheet = Annotated[str | None, typer.Option(help="The Excel sheet to read.")]
Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Whether the first row names the columns.")]
Encoding = Annotated[str | None, typer.Option(help="utf-8, cp949, utf-16, cp1252 or another. Guessed if left out.")]
Language = Annotated[str | None, typer.Option(help="ko or en. Guessed if left out.")]
ReadOptions = dict[str, Any]
Command = Callable[..., None]
_FILE = {"sheet": Sheet, "header": Header, "encoding": Encoding}
_TEXTS = {"text_column": TextColumn, **_FILE, "language": Language}
_LABELS = {"label_column": LabelColumn, "labels": Labels, "neutral": Neutral, "scale": Scale}


def _label_names(typed: str | None) -> dict[str, str | None] | None:
    pairs = [pair.rpartition("=") for pair in (typed or "").split(",") if pair]
    if not all(sign for _, sign, _ in pairs):
        raise KosacError("Write --labels as value=NAME pairs, such as 1=NEG,2=,3=POS.")
    return {raw.strip(): name.strip() or None for raw, _, name in pairs} or None


def _with_options(options: dict[str, Any], command: Command) -> Command:
    """Give a command the options that say how to read a file. It gets them together, as its first argument."""

    @functools.wraps(command)
    def gathering(**values: Any) -> None:
        read_options = {name: values.pop(name) for name in options}
        if read_options.get("language") not in (None, "ko", "en"):
            raise KosacError("The language must be ko or en, not {language}.", language=read_options["language"])
        if "labels" in read_options:
            read_options["labels"] = _label_names(read_options["labels"])
        command(read_options, **values)

    own = list(inspect.signature(command).parameters.values())[1:]
    added = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is Neutral else None, annotation=kind
        )
        for name, kind in options.items()
    ]
    vars(gathering)["__signature__"] = inspect.Signature([*own, *added])
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *added)}
    return gathering


reads_file = functools.partial(_with_options, _FILE)
reads_texts = functools.partial(_with_options, _TEXTS)
reads_corpus = functools.partial(_with_options, _TEXTS | _LABELS)
