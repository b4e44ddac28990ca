"""Messages that were written for the command line, as a page shows them.

Some are stored in the record with their advice, so it is taken out here and not where they are made.
"""

import re
from pathlib import PurePath

from flask import g

from ..support.errors import InputError

_COMMAND = re.compile(r"(?<![\w/.-])stepmark (?!command)[a-z]+|(?<![^\s(])--[a-z]")
_ASIDE = re.compile(r" \([^()]*\)")
_CLAUSE_END = re.compile(r"(?<=[.;])\s+")


def for_page(message: str) -> str:
    """A file keeps only its name, and a clause that names a command or an option is left out."""
    release, home = g.served.release, g.served.record.course.home
    folders = (release.folder, release.source_folder, home.folder.parent)
    roots = {str(form) for each in folders for form in (each, each.resolve()) if form.name}
    for root in sorted(roots, key=len, reverse=True):
        path = rf"{re.escape(root)}(?:[/\\][^\s/\\]+)*"
        message = re.sub(path, lambda found: PurePath(found[0]).name, message)
    if not _COMMAND.search(message):
        return message
    message = _ASIDE.sub(lambda aside: "" if _COMMAND.search(aside[0]) else aside[0], message)
    return " ".join(each for each in _CLAUSE_END.split(message) if not _COMMAND.search(each)).rstrip(";")


def cause_of(error: InputError) -> str:
    return ": ".join(filter(None, map(for_page, [error.place or "", error.cause])))
