"""Finding out whether Python can parse a student's program. The program is never run."""

import subprocess
import sys
from functools import lru_cache

from ..templates.text import Text, _
from .log import log

MOST_PARSING_SECONDS = 2
PROGRAMS_KEPT = 200

# Prints the line of the first error, or 0 if the error has no line.
_PARSER = """
import ast, sys
try:
    ast.parse(sys.stdin.buffer.read().decode())
except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
    print(getattr(error, "lineno", None) or 0)
"""


@lru_cache(PROGRAMS_KEPT)
def _line_of_error(source: str) -> int | None:
    """Uses another process, since a deeply nested program can stall or crash Python's parser."""
    parsed = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _PARSER],
        input=source.encode(errors="replace"),
        capture_output=True,
        timeout=MOST_PARSING_SECONDS,
        check=True,
    )
    return int(parsed.stdout) if parsed.stdout else None


def syntax_warning(source: str) -> Text | None:
    """Returns None if the program can be parsed, or if that could not be found out."""
    try:
        line = _line_of_error(source)
    except (OSError, subprocess.SubprocessError) as error:  # the receipt must still be shown
        log.error("parsing a program: %s", type(error).__name__)
        return None
    if line is None:
        return None
    if not line:
        return _("Python cannot parse your program, so it may earn nothing.")
    return _("Your program has a syntax error at line @n, so it may earn nothing.", n=line)
