"""Editing an instructor's TOML, so that their comments and layout stay."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

# By a key, or by a table and its key. None deletes it.
Edits: TypeAlias = Mapping[tuple[str] | tuple[str, str], Any]


def edited(text: str, edits: Edits) -> str:
    import tomlkit

    # tomlkit moves the [[tables]] of one name together. So it gets only the lines before the first table,
    # unless an edit needs more.
    start = re.search(r"(?m)^(?:\n|#.*\n)*[ \t]*\[", text)
    head = text[: start.start()] if start else text
    tables = "|".join(location[0] for location in edits if len(location) == 2)
    if not _is_toml(head) or (tables and re.search(rf"(?m)^[ \t]*\[\W*(?:{tables})", text)):
        head = text
    document = tomlkit.parse(head)
    for (*within, key), value in edits.items():
        table: Any = document
        if within and value is not None and within[0] not in document:
            document[within[0]] = tomlkit.inline_table()
        if within:
            table = document.get(within[0], {})
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
        if within and not table:
            document.pop(within[0], None)
    return tomlkit.dumps(document) + text[len(head) :]


def _is_toml(text: str) -> bool:
    """False for a text that was cut within a long string or a list of lists."""
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def with_entry(text: str, name: str, entry: Mapping[str, Any]) -> str:
    """Adds a [[name]] table. It goes at the end, so that every comment stays with its lines."""
    import tomlkit
    from tomlkit.items import Array

    document = tomlkit.parse(text)
    if isinstance(listed := document.get(name), Array):
        listed.append(entry)
        return tomlkit.dumps(document)
    return f"{text}\n{tomlkit.dumps({name: [entry]})}"


def bytes_like(path: Path, text: str) -> bytes:
    """Encodes the text with the line ends that the file has."""
    return text.replace("\n", "\r\n" if b"\r\n" in path.read_bytes() else "\n").encode()


def _entries(text: str, name: str) -> list[re.Match[str]]:
    """The [[name]] tables. The group holds the lines below the header."""
    return list(re.finditer(rf"(?m)^[ \t]*\[\[ *{name} *\]\].*\n((?:(?![ \t]*\[).*\n)*)", text))


def with_list_in_entry(text: str, name: str, at: int, key: str, values: list[str]) -> str | None:
    """Sets a list in one [[name]] table, or deletes it if it is empty. Returns None for another form."""
    wanted, entries = tomllib.loads(text), _entries(text, name)
    wanted[name][at].pop(key, None)
    wanted[name][at] |= {key: values} if values else {}
    if at >= len(entries):
        return None
    keys = re.sub(r"(?m)(?:^[ \t]*(?:#.*)?\n)*\Z", "", entries[at][1])  # what follows is the next table's
    if not _is_toml(keys):
        return None
    start = entries[at].start(1)
    new = text[:start] + edited(keys, {(key,): values or None}) + text[start + len(keys) :]
    return new if tomllib.loads(new) == wanted else None


def without_entry(text: str, name: str, at: int) -> str | None:
    """Turns one [[name]] table into comments, so that nothing is lost. Returns None for another form."""
    wanted = tomllib.loads(text)
    del wanted[name][at]
    entries = _entries(text, name)
    if at >= len(entries):
        return None
    start, end = entries[at].span()
    new = text[:start] + re.sub(r"(?m)^(?=[ \t]*[^#\s])", "# ", text[start:end]) + text[end:]
    return new if {name: []} | tomllib.loads(new) == wanted else None
