"""The grammar of typed arithmetic and formulas. Text becomes Terms here and is never run as code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | raised}      two factors side by side multiply
signed  = {"+" | "-"} raised
raised  = atom ["^" signed] ["%"]
atom    = number | name | function argument | "(" sum ")" | "|" sum "|" | "frac" atom atom
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from .exact import Fraction
from .formulas import variable
from .functions import FUNCTIONS, exp, ln
from .terms import PI, Term, constant

MAX_LENGTH = 400
MAX_DEPTH = 40
MAX_DIGITS = 40

GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
SYMBOLS = {"pi": PI, "e": Term(math.e, "symbol", source="e")}
TYPED_FUNCTIONS: dict[str, Callable[[Term], Term]] = {
    **{name: FUNCTIONS[name] for name in ("sqrt", "exp", "ln", "sin", "cos", "tan", "tanh")},
    "abs": abs,
    "tgh": FUNCTIONS["tanh"],
    "log": ln,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "sech": lambda x: 2 / (exp(x) + exp(-x)),
}
CLOSING = {"(": ")", "[": "]", "{": "}", "|": "|"}

_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣", "-")
    | dict.fromkeys("·⋅×∙•∗", "*")
    | dict.fromkeys("÷∕", "/")
    | dict.fromkeys("’′´", "'")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff$")
    | {"√": "sqrt", "≈": "=", "≃": "=", "≅": "=", "~": "=", "ᵀ": "^T", "⊤": "T"}
)
_SUPERSCRIPT = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOWERED = re.compile("[₀-₉]+")
_VULGAR = re.compile(r"(?:(\d{1,15}) ?)?([¼-¾⅐-⅞])")
_LATEX = re.compile(r"\\\\|\\(?:left|right|mathrm|operatorname|displaystyle|[,;:! ()\[\]{}%]|[a-z]+)|\{,\}")
_LATEX_MEANS = (
    dict.fromkeys(["left", "right", "mathrm", "operatorname", "displaystyle", "!", "(", ")", "[", "]"], "")
    | dict.fromkeys([",", ";", ":", " "], " ")
    | {"cdot": "*", "times": "*", "div": "/", "approx": "=", "dfrac": "frac", "tfrac": "frac", "top": "T"}
    | {"\\": "\\\\", "{": "{", "}": "}", "%": "%", ",}": ",", "begin": "\\begin", "end": "\\end"}
)
_SUBSCRIPT = re.compile(r"(?<=[^\W\d])_(?:\{(\w+)\})?")
_TOKEN = re.compile(r"((?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:[eE][+-]?\d+)?)|([^\W\d]\w*)|(\*\*|\S)", re.ASCII)
_WORD = re.compile(r"[^\W\d]\w*")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})


class SyntaxProblem(ValueError):
    """Why text is no expression: `reason` is a stable id, `detail` the piece of text at fault."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(f"{reason} {detail}".strip())
        self.reason = reason
        self.detail = detail


def normalise(text: str) -> str:
    """Unicode signs and LaTeX commands as the plain characters that the grammar knows."""
    if not text.isascii() or "$" in text or "~" in text:
        text = _SUPERSCRIPT.sub(lambda raised: f"^({raised[0]})", text.translate(_SIGNS))
        text = _LOWERED.sub(r"_\g<0>", text)
        text = _VULGAR.sub(lambda mixed: f"({mixed[1]}+{mixed[2]})" if mixed[1] else f"({mixed[2]})", text)
        text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("⁄", "/")
    if "\\" in text or "{,}" in text:
        text = _LATEX.sub(lambda command: _LATEX_MEANS.get(command[0][1:], command[0][1:]), text)
    return text


def parse(text: str, variables: Iterable[str] = ()) -> Term:
    """Reads normalised text. Raises SyntaxProblem, also where the arithmetic has no finite result."""
    if len(text) > MAX_LENGTH:
        raise SyntaxProblem("too-long")
    parser = _Parser(_tokens(text, tuple(variables)))
    try:
        term = parser.sum()
    except SyntaxProblem:
        raise
    except OverflowError:
        raise SyntaxProblem("too-large") from None
    except (ArithmeticError, ValueError):
        raise SyntaxProblem("undefined") from None
    if parser.tokens:
        raise parser.surprise()
    return term


@lru_cache(maxsize=256)
def _vocabulary(variables: tuple[str, ...]) -> tuple[re.Pattern[str], dict[str, Any]]:
    known: dict[str, Any] = {name: name for name in (*TYPED_FUNCTIONS, "frac")} | SYMBOLS
    known |= {name.replace("_", ""): variable(name) for name in variables}
    known |= {name.upper(): name for name in TYPED_FUNCTIONS}  # as spreadsheets write them
    if not any(name in known for name in ("E", "I")):  # phones capitalise the first letter
        known = {name.capitalize(): meaning for name, meaning in known.items()} | known
    # Longest first, so that "eta" is never split into e, t and a.
    return re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True)))), known


def _tokens(text: str, variables: tuple[str, ...]) -> list[Any]:
    """The tokens from last to first: Terms for numbers and names, strings for the rest."""
    names, known = _vocabulary(variables)
    tokens: list[Any] = []
    for word in _WORD.findall(text):  # a Greek word is named as typed, not letter by letter
        if not word.translate(_GREEK_NAMES).isascii():
            raise SyntaxProblem("unknown-name", word)
    text = _SUBSCRIPT.sub(r"\1", text.translate(_GREEK_NAMES))
    position = 0
    while match := _TOKEN.search(text, position):
        number, word, sign = match.groups()
        position = match.end()
        if number:
            tokens.append(_number(number))
        elif word:
            name = names.match(word)
            position = match.start() + (name.end() if name else 0)
            is_indexed = name and type(known[name[0]]) is Term and text[position : position + 1].isdigit()
            if not name or is_indexed:
                raise SyntaxProblem("unknown-name", _whole_word(text, match.start()))
            tokens.append(known[name[0]])
        else:
            tokens.append("^" if sign == "**" else sign)
    return tokens[::-1]


def _whole_word(text: str, position: int) -> str:
    return next(word[0] for word in _WORD.finditer(text) if word.end() > position)


def _number(text: str) -> Term:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(exponent) > 4 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise SyntaxProblem("too-large")
    return constant(int(text) if text.isdigit() else Fraction(text.replace(",", ".")))


class _Parser:
    def __init__(self, tokens: list[Any]) -> None:
        self.tokens = tokens
        self.awaited: list[str] = []  # closing brackets, innermost last
        self.depth = 0
        self.last: Any = None

    def next_is(self, *signs: str) -> bool:
        return bool(self.tokens) and type(self.tokens[-1]) is str and self.tokens[-1] in signs

    def take(self) -> Any:
        if not self.tokens:
            raise self.surprise()
        self.last = self.tokens.pop()
        return self.last

    def surprise(self) -> SyntaxProblem:
        if not self.tokens:
            return SyntaxProblem("unfinished")
        token = self.tokens[-1]
        return SyntaxProblem("unexpected", token) if type(token) is str else SyntaxProblem("two-numbers")

    def sum(self) -> Term:
        total = self.product()
        while self.next_is("+", "-"):
            total = total + self.product() if self.take() == "+" else total - self.product()
        return total

    def product(self) -> Term:
        product = self.signed()
        while True:
            if self.next_is("*", "/"):
                product = product * self.signed() if self.take() == "*" else product / self.signed()
            elif self.factor_follows():
                product = product * self.raised()
            else:
                return product

    def variable_follows(self) -> bool:
        return bool(self.tokens) and type(self.tokens[-1]) is Term and self.tokens[-1].op == "variable"

    def factor_follows(self) -> bool:
        if not self.tokens:
            return False
        token = self.tokens[-1]
        if type(token) is Term:  # "2 3" is two numbers, not six
            return token.op != "constant" or (type(self.last) is Term and self.last.op == "variable")
        if token == "|":
            return self.awaited[-1:] != ["|"]
        return token in CLOSING or token in TYPED_FUNCTIONS or token == "frac"

    def signed(self) -> Term:
        negative = False
        while self.next_is("+", "-"):
            negative ^= self.take() == "-"
        term = self.raised()
        return -term if negative else term

    def raised(self) -> Term:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise SyntaxProblem("too-deep")
        term = self.atom()
        if self.next_is("^"):
            self.take()
            exponent = self.signed()
            # e^-2u is written for e^(-2u), although x^2y is not for x^(2y).
            while term is SYMBOLS["e"] and type(self.last) is Term and self.variable_follows():
                exponent = exponent * self.raised()
            term = exp(exponent) if term is SYMBOLS["e"] else term**exponent
        if self.next_is("%"):
            self.take()
            term = term / 100
        self.depth -= 1
        return term

    def atom(self) -> Term:
        if not self.tokens or type(self.tokens[-1]) is Term:
            return self.take()
        if self.next_is(*CLOSING):
            return self.bracketed()
        if self.next_is("frac"):
            self.take()
            return self.bracketed() / self.bracketed()
        if not self.next_is(*TYPED_FUNCTIONS):
            raise self.surprise()
        function = TYPED_FUNCTIONS[self.take()]
        exponent = None
        if self.next_is("^"):  # tanh^2(u)
            self.take()
            exponent = self.bracketed() if self.next_is(*CLOSING) else self.take()
            if isinstance(exponent, str):
                raise SyntaxProblem("unexpected", exponent)
        result = function(self.bracketed() if self.next_is(*CLOSING) else self.raised())
        return result if exponent is None else result**exponent

    def bracketed(self) -> Term:
        if not self.next_is(*CLOSING):
            raise self.surprise()
        opening = self.take()
        self.awaited.append(CLOSING[opening])
        inner = self.sum()
        if not self.next_is(self.awaited.pop()):
            raise self.surprise()
        self.take()
        return abs(inner) if opening == "|" else inner
