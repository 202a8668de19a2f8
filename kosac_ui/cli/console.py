"""What commands print: results on standard output, progress and notes on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from kosac_core.messages import KosacError, Progress, quiet


def note(*lines: object) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def check_output(output: Path, force: bool, inputs: list[Path]) -> None:
    """Refuse, before any work, to replace an input, or to replace another file without leave."""
    if output.is_dir() or (output.exists() and any(path.exists() and output.samefile(path) for path in inputs)):
        raise KosacError("{name} is the input or a folder. Choose another output file.", name=output.name)
    if output.exists() and not force and not (sys.stdin.isatty() and typer.confirm(f"Replace {output}?", err=True)):
        raise KosacError("{name} already exists. Choose another name, or add --force to replace it.", name=output.name)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield quiet
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def counted_pieces(pieces: Iterable[Any]) -> Iterator[Any]:
    """Pass a streamed corpus on, and account for its rows at the end."""
    used = left_out = 0
    for piece in pieces:
        used, left_out = used + len(piece), left_out + len(piece.left_out)
        yield piece
    note(f"{used:,} rows used, {left_out:,} left out.")


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {count:,}" for name, count in value.items())
    if isinstance(value, bool) or value is None:
        return {True: "yes", False: "no", None: "unknown"}[value]
    return f"{value:.1%}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)


def show(result: dict[Any, Any] | list[dict[Any, Any]], as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(result, indent=2))
        return
    if isinstance(result, dict):
        rows = [[name, _plain(value)] for name, value in result.items()]
    else:
        rows = [list(result[0]), *([_plain(value) for value in row.values()] for row in result)]
    from rich.cells import cell_len  # Hangul is two cells wide

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
