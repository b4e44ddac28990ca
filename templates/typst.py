"""Typst source, from which PDFs are made. All text goes in as string literals, so none of it is ever run."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from .language import Language
from .mathml import mathml_tree
from .notation import MARKER, Notation, Slot
from .typst_maths import escaped, literal, numeral, typst_maths

_SPACES = re.compile(r"[ \t\r\n]+")
_APOSTROPHE = re.compile(r"(?<=\w)'")
_TALL = ("frac(", "mat(")
_UNPRINTED = re.compile(r'(?:frac|attach|display|class|upright|lr)\(|[tb]r?:|comma|[ \\"]')
_SURELY_FITS = 56  # characters
_ROWS_THAT_FIT = 12
_LONG_WORD = re.compile(r"\S{32,}")


def _breakable(text: str) -> str:
    """A very long word would run off the page."""
    return (
        _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,10}", word[0])), text)
        if len(text) > 31
        else text
    )


def words(text: str) -> str:
    return f"#{literal(_breakable(text))};"


class Typst(Notation):
    """The functions that are not Typst's own are defined in paper/style.typ."""

    def prose(self, text: str) -> str:
        if text.isalnum():  # most values are
            return words(text)
        pieces = MARKER.split(_APOSTROPHE.sub("’", _SPACES.sub(" ", text)))
        return "".join(piece if at % 2 else words(piece) for at, piece in enumerate(pieces) if piece)

    def strong(self, inner: str) -> str:
        return f"#strong[{inner}];"

    def code(self, text: str, in_maths: bool) -> str:
        return f"#typed({literal(_breakable(text))});"

    def latex(self, source: str) -> str:
        return typst_maths(mathml_tree(source))

    def maths(self, inner: str, display: bool = False) -> str:
        if display:
            return f"#displayed[{self.formula_piece(inner)}];"
        return f"${inner.strip()}$" if inner.strip() else ""

    def formula_piece(self, inner: str) -> str:
        return f"#{'fitted' if _may_overflow(inner) else 'box'}($display({inner})$);" if inner.strip() else ""

    def picture(self, svg: Callable[[], str], alternative: str) -> str:
        return f"#picture({literal(svg())});"

    def digits(self, text: str) -> str:
        return numeral(text)

    def operator(self, sign: str) -> str:
        return escaped(sign) + " thick" if sign in ",;" else escaped(sign)

    def group(self, *parts: str) -> str:
        return " ".join(parts)

    def negative(self, inner: str) -> str:
        return "− " + inner

    def fenced(self, inner: str, fences: str = "()") -> str:
        if fences == "||":
            return f"abs({inner})"
        whole = f"{escaped(fences[0])} {inner} {escaped(fences[1])}"
        return f"lr({whole})" if any(tall in inner for tall in _TALL) else whole

    def fraction(self, top: str, bottom: str) -> str:
        return f"frac({top}, {bottom})"

    def power(self, base: str, exponent: str) -> str:
        return f"attach({base}, tr: {exponent})"

    def root(self, inner: str) -> str:
        return f"sqrt({inner})"

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        # A matrix would otherwise shrink its fractions; and `;` would end a #call before it.
        cells = " ; ".join(", ".join(_full_size(cell) for cell in row) for row in rows)
        matrix = f"display(mat({'row-gap: #0.8em, ' if 'frac(' in cells else ''}{cells}))"
        return f"#fitted(${matrix}$);" if len(rows) == 1 and _may_overflow(matrix) else matrix

    def _convert(self, source: str, slots: list[Slot]) -> str:
        # The space after displayed mathematics would indent the next line.
        return super()._convert(re.sub(r"\$\$\s+", "$$", source), slots)


def _full_size(cell: str) -> str:
    return f"display({cell})" if "frac(" in cell else cell


def _may_overflow(maths: str) -> bool:
    """A generous guess, which spares Typst the measuring of most lines. A placeholder may be of any width."""
    if len(maths) <= _SURELY_FITS:
        return bool(MARKER.search(maths))
    widest_rows = (max(map(_length, piece.split(" ; "))) for piece in maths.split("mat("))
    return (
        sum(widest_rows) > _SURELY_FITS or maths.count(" ; ") > _ROWS_THAT_FIT or bool(MARKER.search(maths))
    )


def _length(maths: str) -> int:
    return len(_UNPRINTED.sub("", maths))


@cache
def typst_text(language: Language) -> Typst:
    return Typst(language)
