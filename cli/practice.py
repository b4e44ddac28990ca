"""Practice in a terminal."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from .exercises import VERDICT_COLOURS
from .shared import PATH, complete_exercise, difficulty_option, language_option


def _tell(text: str, style: str) -> None:
    colour = None if style in ("", "heading") else VERDICT_COLOURS.get(style, "red")
    click.secho(text, fg=colour, bold=bool(style))


@click.command()
@click.argument("choice", required=False, metavar="[ID|TOPIC]", shell_complete=complete_exercise)
@difficulty_option
@language_option
@click.option("--progress-file", type=PATH, help="Default: practice.json in your folder of settings.")
def practice(choice: str | None, progress_file: Path | None, **options: Any) -> None:
    """Practise with fresh numbers, checked step by step."""
    from ..practice import terminal

    if sys.stdin.isatty():
        with suppress(ImportError):  # Windows edits lines by itself
            __import__("readline")
    file = progress_file or Path(click.get_app_dir("stepmark"), "practice.json")
    terminal.practice(choice, progress_file=file, tell=_tell, **options)


COMMANDS = [practice]
