"""Reading the files that users give us, with errors that name the file, the place and the cause."""

import json
import logging
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from .errors import InputError, did_you_mean, nearest
from .phrases import large, phrase

MOST_BYTES = 20_000_000

CodePage: TypeAlias = str | Callable[[bytes], str]  # or how to tell it from a file that states its language

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # what it warns of is reported as an error


def missing(path: Path, what: str) -> InputError:
    closest = nearest(path.name, [each.name for each in path.parent.glob("*")], cutoff=0.6)
    cause = phrase("no such file") if what == "file" else f"no such {what}"
    return InputError(cause + (did_you_mean(closest) if closest else ""), path)


def damaged(path: Path) -> InputError:
    """For a file that Stepmark wrote, and can no longer read."""
    return InputError(phrase("is damaged; restore it from a backup"), path)


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    if not path.exists():
        raise missing(path, "file")
    try:
        with path.open("rb") as file:
            data = file.read(min(path.stat().st_size or most, most) + 1)  # a pipe states no size
    except OSError as error:
        raise InputError(phrase("cannot be read: @cause", cause=error.strerror), path) from None
    if len(data) > most:
        raise InputError(phrase("is larger than the limit of @most bytes", most=large(most)), path)
    return data


def decode(data: bytes, code_page: str) -> tuple[str, str]:
    """The text and its encoding: Unicode where the bytes allow it, else the code page. Never a guess."""
    from bs4.dammit import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=["utf-8", code_page])
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    is_guessed = encoding not in (read.detector.sniffed_encoding, "utf-8", code_page)
    if text and (is_guessed or read.contains_replacement_characters or "\0" in text):
        raise InputError(phrase("is not a text file; save it as plain text in UTF-8"))
    return text, encoding


def read_text(path: Path, code_page: CodePage = "cp1252", most: int = MOST_BYTES) -> str:
    try:
        data = read_bytes(path, most)
        return decode(data, code_page(data) if callable(code_page) else code_page)[0]
    except InputError as error:
        raise error.within(path) from None


def read_json(path: Path, **options: Any) -> Any:
    try:
        return json.loads(read_text(path), **options)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON: {error.msg}", path, f"line {error.lineno}, column {error.colno}"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            "not valid JSON: it is nested too deeply or holds an enormous number", path
        ) from None


def read_toml(
    path: Path, most: int = MOST_BYTES, code_page: CodePage = "utf-8"
) -> tuple[dict[str, Any], str]:
    """The table and the text that it came from. Where no language is known, it must be Unicode."""
    text = toml_text(path, most, code_page)
    return parse_toml(text, path), text


def toml_text(path: Path, most: int = MOST_BYTES, code_page: CodePage = "utf-8") -> str:
    return "\n".join(read_text(path, code_page, most).replace("\xa0", " ").splitlines()) + "\n"


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        told = phrase(
            "not valid TOML: @cause. Write 6.5, not 6,5. Put text in straight quotes, and use 'single' quotes"
            " if it has a backslash.",
            cause=cause,
        )
        raise InputError(told, path, place.rstrip(")")) from None
    except (RecursionError, ValueError):
        raise InputError(
            phrase("not valid TOML: it is nested too deeply or holds an enormous number"), path
        ) from None
