"""Reading bit strings, choices, sets and formulas."""

import re
from contextlib import suppress
from string import ascii_uppercase, digits
from typing import Any

from ...engine.arithmetic.formulas import Formula
from ...engine.arithmetic.grammar import SyntaxProblem, normalise, parse
from ...exercises.authoring import kinds
from ...templates.notations.plain import plain_text
from ...templates.text import Code, _
from .base import Conventions, Unreadable, cell_or_gap, unreadable_syntax

_PUNCTUATION = re.compile(r"[\[\](){}'\"“”„‘`|]|\.$")
_BASE_SUFFIX = re.compile(r"[₀-₉]+|_\{?\(?\d{1,2}\)?\}?(?!\w)|(?<=\))\d{1,2}$")
_BASE_PREFIX = {2: "0B", 8: "0O", 16: "0X"}
_LIST_MARK = re.compile(r"[,;\n]")
_GREEK_LOOKALIKES = str.maketrans("ΑΒΕ", "ABE")
# A Greek keyboard gives these for the first six options.
_GREEK_LETTERS = str.maketrans("ΑΒΓΔΕΖ", "ABCDEF")
_AND = re.compile(r"\b(?:and|και|oraz)\b|&|\+", re.IGNORECASE)
_NO_MEMBERS = {"-", "∅", "ø", "emptyset", "varnothing", "set", "none", "κανένα", "καμία", "brak", "żaden"}
_NAMED_POSITION = re.compile(r"(?:#|(?<![^\W\d_])[^\W\d_]++[ _.]{0,2})(?=\d)|(?<=\d)(?:st|nd|rd|th)\b")
_REASON = re.compile(r"(?<=\d) \([^()]*\)$")
_PAIR = re.compile(r"(\d{1,2})\s*(?:->|[-=:→.)])?\s*([A-Z])")


def _after_label(text: str) -> str:
    return text.rpartition("=")[2].strip()


def spaced_decisions(text: str, kind: kinds.Kind, shape: kinds.Shape) -> str:
    """Rewrites `neuron 2`, `0110` and `+ - +` as plain whole numbers."""
    if type(kind) is kinds.Index:
        return _NAMED_POSITION.sub("", text if shape else _REASON.sub("", text))
    bare = re.sub(r"[\s,;\[\]()]", "", text)
    if len(shape) == 1 and len(bare) == shape[0] and (set(bare) <= set("01?") or set(bare) <= set("+-?")):
        return " ".join(sign + "1" if sign in "+-" else sign for sign in bare)
    return text


def read_digits(text: str, kind: kinds.Digits, shape: kinds.Shape, conventions: Conventions) -> list[Any]:
    text = _BASE_SUFFIX.sub("", re.sub(rf"(?<=\w) ?\({kind.base}\)$", "", _after_label(text)))
    text = normalise(text).upper().translate(_GREEK_LOOKALIKES)
    text = re.sub(rf"\b{_BASE_PREFIX.get(kind.base, '(?!)')}", "", _PUNCTUATION.sub(" ", text))
    count = shape[0] if shape else 1
    if count == 1:
        strings = [re.sub(r"[\s,;_]" if kind.base == 2 else r"[\s_]", "", text)]
    else:
        strings = ["".join(each.split()) for each in _LIST_MARK.split(text) if each.strip()]
        if len(strings) != count:
            strings = _LIST_MARK.sub(" ", text).split()
        if len(strings) != count and len(places := _LIST_MARK.split(text)) == count:
            strings = ["".join(each.split()) for each in places]
    if len(strings) != count:
        raise Unreadable(_("The number of strings found is @n.", n=len(strings)))
    return [cell_or_gap(lambda string: _numeral(string, kind), each) for each in strings]


def _numeral(string: str, kind: kinds.Digits) -> str:
    if stranger := next((each for each in string if each not in (digits + ascii_uppercase)[: kind.base]), ""):
        raise Unreadable(_("@piece is not a digit in base @base.", piece=Code(stranger), base=kind.base))
    if len(string) != (kind.length or len(string)):
        raise Unreadable(_("The number of digits found is @n.", n=len(string)))
    return string if kind.length else string.lstrip("0") or "0"


def _comparable(text: str) -> str:
    return " ".join(normalise(text).casefold().split()).rstrip(".")


def _option_positions(text: str, options: tuple[kinds.Option, ...], conventions: Conventions) -> list[int]:
    """Letters, or one option written out with or without its letter."""
    letters = ascii_uppercase[: len(options)]
    joined = text if "I" in letters else text.replace(" i ", " ")  # Polish for "and"
    marked = normalise(_AND.sub(" ", joined)).upper().translate(_GREEK_LETTERS)
    pairs = _PAIR.findall(marked)
    is_all_pairs = bool(pairs) and not re.search(r"\w", _PAIR.sub("", marked))
    if is_all_pairs and sorted(int(number) for number, _letter in pairs) == list(range(1, len(pairs) + 1)):
        marked = "".join(letter for _number, letter in sorted(pairs, key=lambda pair: int(pair[0])))
    bare = re.sub(r"[\W_]", "", marked)
    if len(bare) == 1 and bare in letters:
        return [letters.index(bare)]
    for position, option in enumerate(options):
        wording = re.escape(_comparable(plain_text(conventions.language).text(option.text)))
        if re.fullmatch(rf"(?:\(?{letters[position].lower()}[.):] ?)?{wording}", _comparable(text)):
            return [position]
    if not bare or any(letter not in letters for letter in bare):
        raise Unreadable(_("It is not among the options."))
    return [letters.index(letter) for letter in bare]


def read_choices(text: str, kind: kinds.Choice, shape: kinds.Shape, conventions: Conventions) -> list[Any]:
    def read_one(place: str) -> int:
        return _letters(place, 1, kind, conventions)[0]

    try:
        return _letters(text, shape[0] if shape else 1, kind, conventions)
    except Unreadable:
        if not shape or not (places := _places(normalise(text), shape[0])):
            raise
        return [cell_or_gap(read_one, place) for place in places]


def _letters(text: str, count: int, kind: kinds.Choice, conventions: Conventions) -> list[int]:
    positions = _option_positions(text, kind.options, conventions)
    if len(positions) != count:
        raise Unreadable(_("The number of letters found is @n.", n=len(positions)))
    return positions


def _places(text: str, count: int) -> list[str] | None:
    """The text for each prompt, if it is plain which is which."""
    text = text.strip("[](){} ").upper().translate(_GREEK_LETTERS)
    if pairs := _PAIR.findall(text):
        numbered = {int(number): letter for number, letter in pairs}
        is_plain = len(numbered) == len(pairs) and not re.search(r"[^\W\d]", _PAIR.sub("", text))
        is_plain &= set(numbered) <= set(range(1, count + 1))
        return [numbered.get(number, "") for number in range(1, count + 1)] if is_plain else None
    ways = (_LIST_MARK.split(text), _LIST_MARK.sub(" ", text).split(), list(text) if "?" in text else [])
    return next((places for places in ways if len(places) == count), None)


def read_members(text: str, kind: kinds.Members, shape: kinds.Shape, conventions: Conventions) -> list[Any]:
    value = normalise(_after_label(text))
    bare = _PUNCTUATION.sub(" ", value).strip()
    if bare.casefold() in _NO_MEMBERS or "".join(value.split()) in ("{}", "[]", "()"):
        return [frozenset()]
    if not bare:
        raise Unreadable(_("It stops before it is complete."))
    if kind.options:
        return [frozenset(position + 1 for position in _option_positions(text, kind.options, conventions))]
    members = _NAMED_POSITION.sub("", _LIST_MARK.sub(" ", _AND.sub(" ", bare))).split()
    if stranger := next((each for each in members if not re.fullmatch("[0-9]{1,9}", each)), ""):
        raise Unreadable(_("@piece is not a whole number.", piece=Code(stranger[:40])))
    return [frozenset(map(int, members))]


def read_formula(text: str, kind: kinds.Symbolic, shape: kinds.Shape, conventions: Conventions) -> list[Any]:
    *earlier, last = normalise(text).rstrip(".; ").split("=")
    if earlier and last.strip() == "0":  # a derivative, already set to zero for the next step
        with suppress(SyntaxProblem):
            return [Formula(parse(earlier[-1], kind.domains))]
    try:
        return [Formula(parse(last, kind.domains))]
    except SyntaxProblem as problem:
        raise unreadable_syntax(problem) from None
