"""The kinds of answer that a step can ask for: what each holds, and how it is described and typed."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from string import ascii_uppercase
from typing import Any, ClassVar

from ...engine.arithmetic import decimal_places, plain
from ...templates.language import Language, language_for
from ...templates.notations.plain import plain_text
from ...templates.text import Code, Text, _

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Option:
    text: Text | str
    why: Text | str | None = None  # shown to a student who picks it wrongly, or misses it


@dataclass(frozen=True)
class Kind:
    """A step's value is a flat list of cells; the kind says what one cell is."""

    is_decision: ClassVar[bool] = False
    is_numeric: ClassVar[bool] = False
    separator: ClassVar[str] = " "

    @property
    def as_typed(self) -> "Kind":
        """The kind that a student's text is read as."""
        return self

    def json_name(self, shape: Shape) -> str:
        return ("scalar", "vector", "matrix")[len(shape)]

    def json_cell(self, cell: Any) -> Any:
        value = plain(cell)
        return int(value) if decimal_places(value, 0) == 0 else float(value)

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        """The cell as a student would type it."""
        value = plain(cell)
        if decimals is not None:
            return language.fixed(value, decimals)
        if type(value) is int:
            return str(value)
        return f"{float(value) + 0.0:.12g}".replace(".", language.decimal_mark)

    def typed(self, cells: list[Any], shape: Shape, decimals: int | None, language: Language) -> str:
        texts = ["?" if cell is None else self.typed_cell(cell, decimals, language) for cell in cells]
        if not shape:
            return texts[0]
        rows = [self.separator.join(texts[at : at + shape[-1]]) for at in range(0, len(texts), shape[-1])]
        return f"[{'; '.join(rows)}]"

    def expectation(self, shape: Shape) -> Text:
        if math.prod(shape) == 1:
            return _("a number")
        if len(shape) == 1:
            return _("a vector of length @n, such as @example", n=shape[0], example=_example(shape))
        return _("a @rows×@columns matrix, such as @example", **_matrix_values(shape))


@cache
def _example(shape: Shape) -> Code:
    # Letters, since any digits could be taken for an answer.
    names = iter("abcdefghijklmnopqrstuvwxyz")
    if shape[0] * shape[-1] > 16 and len(shape) == 2:
        return Code("[a b …; c d …; …]")
    if shape[-1] > 8:
        return Code("[a b c …]")
    rows = shape[0] if len(shape) == 2 else 1
    return Code("[" + "; ".join(" ".join(next(names) for _ in range(shape[-1])) for _ in range(rows)) + "]")


def _matrix_values(shape: Shape) -> dict[str, Any]:
    return {"rows": shape[0], "columns": shape[1], "example": _example(shape)}


@dataclass(frozen=True)
class Real(Kind):
    """Numbers, marked to a stated precision."""

    is_numeric: ClassVar[bool] = True


@dataclass(frozen=True)
class Whole(Kind):
    """Whole numbers, which must be exact."""

    is_numeric: ClassVar[bool] = True

    def expectation(self, shape: Shape) -> Text:
        return super().expectation(shape) if math.prod(shape) > 1 else _("a whole number")


@dataclass(frozen=True)
class Index(Kind):
    """Positions, counted from 1: the winner, the selected parents."""

    is_decision: ClassVar[bool] = True
    allowed: tuple[int, ...]

    def json_name(self, shape: Shape) -> str:
        return "indices" if shape else "index"

    def expectation(self, shape: Shape) -> Text:
        each = _("a whole number from @low to @high", low=self.allowed[0], high=self.allowed[-1])
        return _("@whole, each @each", whole=super().expectation(shape), each=each) if shape else each


@dataclass(frozen=True)
class State(Kind):
    """Outputs with a few levels, such as 0 and 1."""

    is_decision: ClassVar[bool] = True
    allowed: tuple[int, ...]

    def expectation(self, shape: Shape) -> Text:
        others = [Code(str(level)) for level in self.allowed[:-1]]
        each = _("@others or @last", others=others, last=Code(str(self.allowed[-1])))
        return _("@whole, each @each", whole=super().expectation(shape), each=each) if shape else each


@dataclass(frozen=True)
class Digits(Kind):
    """Bit strings, or numerals in another base. Without a length, leading zeros do not matter."""

    separator: ClassVar[str] = ", "
    base: int
    length: int | None

    def json_name(self, shape: Shape) -> str:
        return "bits" if self.base == 2 else "digits"

    def json_cell(self, cell: Any) -> Any:
        return cell

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        return cell

    def expectation(self, shape: Shape) -> Text:
        if self.base == 2 and self.length:
            each = _("a bit string of length @n", n=self.length)
        else:
            each = _("digits in base @base", base=self.base)
        return _("a list of @n, separated by commas, each @each", n=shape[0], each=each) if shape else each


@dataclass(frozen=True)
class Choice(Kind):
    """One of the lettered options; with prompts, one for each, as in matching and ordering."""

    is_decision: ClassVar[bool] = True
    separator: ClassVar[str] = ", "
    options: tuple[Option, ...]
    prompts: tuple[Text | str, ...] = ()

    @property
    def allowed(self) -> tuple[int, ...]:
        return tuple(range(len(self.options)))

    def json_name(self, shape: Shape) -> str:
        return "choices" if shape else "choice"

    def json_cell(self, cell: Any) -> Any:
        return ascii_uppercase[cell]

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        return ascii_uppercase[cell]

    def expectation(self, shape: Shape) -> Text:
        last = ascii_uppercase[len(self.options) - 1]
        if shape:
            return _("a list of @n letters from A to @last, in order", n=shape[0], last=last)
        return _("one letter from A to @last", last=last)


@dataclass(frozen=True)
class Members(Kind):
    """A set, held in one cell: of positions from 1 to `count`, shown as letters where there are options."""

    is_decision: ClassVar[bool] = True
    count: int
    options: tuple[Option, ...] = ()

    def json_name(self, shape: Shape) -> str:
        return "set"

    def json_cell(self, cell: Any) -> Any:
        return [ascii_uppercase[member - 1] if self.options else member for member in sorted(cell)]

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        return "{" + ", ".join(map(str, self.json_cell(cell))) + "}"

    def expectation(self, shape: Shape) -> Text:
        if self.options:
            return _("every letter that applies, from A to @last", last=ascii_uppercase[self.count - 1])
        return _("a set of numbers from 1 to @n, such as `{a, b}`, or `{}` for none", n=self.count)


@dataclass(frozen=True)
class Symbolic(Kind):
    """A formula. `domains` gives each variable's range, within which answers are compared."""

    domains: Mapping[str, tuple[float, float]]

    def json_name(self, shape: Shape) -> str:
        return "formula"

    def json_cell(self, cell: Any) -> Any:
        return self.typed_cell(cell, None, language_for("en"))

    def typed_cell(self, cell: Any, decimals: int | None, language: Language) -> str:
        return plain_text(language).value(cell)

    def expectation(self, shape: Shape) -> Text:
        return _(
            "a formula in @names, with `*` for times and `^` for powers",
            names=[Code(name) for name in self.domains],
        )


@dataclass(frozen=True)
class Open(Kind):
    """Any value of the inner kind that works. `objection` says why a value does not, or returns None."""

    inner: Real | Digits
    objection: Callable[[Any], Text | str | None]

    @property
    def as_typed(self) -> Kind:
        return self.inner

    def json_name(self, shape: Shape) -> str:
        return self.inner.json_name(shape)

    def json_cell(self, cell: Any) -> Any:
        return self.inner.json_cell(cell)

    def typed(self, cells: list[Any], shape: Shape, decimals: int | None, language: Language) -> str:
        return self.inner.typed(cells, shape, decimals, language)

    def expectation(self, shape: Shape) -> Text:
        return self.inner.expectation(shape)
