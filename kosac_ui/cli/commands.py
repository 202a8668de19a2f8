"""The command line. The core is imported inside each command, which keeps `--help` quick."""

import gc
import sys
from typing import Annotated

import typer

from kosac_core.messages import KosacError

from . import build, evaluate, files, score
from .console import note

app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="8501, or the next free port.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. 0.0.0.0 lets others in.")] = "127.0.0.1",
    browser: Annotated[bool, typer.Option(help="Open a browser.")] = True,
    shared: Annotated[bool, typer.Option("--shared", help="Give everyone a private workspace.")] = False,
) -> None:
    """Explore sentiment lexicons. With no command, starts the app."""
    if context.invoked_subcommand is None:
        from ..server import serve

        serve(host=host, port=port, browser=browser, shared=shared)


for module in (score, build, evaluate, files):
    for command in module.COMMANDS:
        app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # a Windows pipe may not be able to encode every character
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(200_000)  # a corpus is millions of objects with no cycles, which the collector would keep scanning
    try:
        app()
    except (KosacError, OSError) as error:
        note(f"Error: {error}")
        sys.exit(1)
