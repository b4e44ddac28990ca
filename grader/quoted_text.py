"""Prose in an answer file. It stands between quotes, where no line is an answer or a comment."""

import re
from collections.abc import Sequence

_QUOTES = '"“”„«»'  # a word processor turns the plain one into the others
_RUN = re.compile(f"(?<![{_QUOTES}])[{_QUOTES}]{{3,}}+")
_OPENING = re.compile(rf"\s*+[^\W\d][\w \-]{{0,60}}[=:]\s*+({_RUN.pattern})")


def quoted(text: str) -> str:
    """The text between quotes, with more of them at each end than any run of quotes within it."""
    quotes = '"' * max((len(run) + 1 for run in _RUN.findall(text)), default=3)
    return f"{quotes}\n{text}\n{quotes}"


def quoted_spans(lines: Sequence[str]) -> dict[int, int]:
    """The position of each line that opens quotes, with that of the line that closes them."""
    spans, start, length = {}, None, 0
    for at, line in enumerate(lines):
        opening = _OPENING.match(line)
        if opening and (start is None or len(opening[1]) >= length):
            start, length, line = at, len(opening[1]), line[opening.end() :]
        line = line.rstrip()
        if start is not None and len(line) - len(line.rstrip(_QUOTES)) >= length:
            spans[start], start = at, None
    return spans


def unquoted(text: str) -> str:
    """The text without the runs of quotes that open and close it."""
    text = text.strip()
    length = min(len(text) - len(text.lstrip(_QUOTES)), len(text) - len(text.rstrip(_QUOTES)))
    return text[length : len(text) - length]


def has_quotes(text: str) -> bool:
    return bool(_RUN.search(text))


def without_empty_quotes(text: str) -> str:
    return re.sub(rf"{_RUN.pattern}\s*+{_RUN.pattern}", "", text) if has_quotes(text) else text


def without_stray_quotes(line: str) -> str:
    return _RUN.sub("", line)
