"""Plain Unicode text, for the terminal, answer files and JSON."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from ..language import Language
from .mathml import FUNCTION_NAMES, mathml_tree
from .notation import MARKER, Notation, Scope
from .typeset import with_brackets

if TYPE_CHECKING:
    from ..figures import Figure

_SPACED = set("+−=≈≠<>≤≥→←⊙⊕×∈±⇒")
_SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
_SUPERSCRIPTS = dict(zip("0123456789−⊤′*∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ′**"))
_ACCENTS = {
    "^": ("\u0302", "hat"),
    "¯": ("\u0304", "bar"),
    "―": ("\u0304", "bar"),
    "~": ("\u0303", "tilde"),
    "˙": ("\u0307", "dot"),
    "¨": ("\u0308", "ddot"),
    "→": ("\u20d7", "vec"),
}
# What needs no brackets under a root or a slash: a number, one letter with its marks, or a bracket.
_SINGLE = re.compile(
    r"(?:[0-9.,]+|∂?[^\W\d_][\u0300-\u036f₀-₉]*(?:_[A-Za-z]+)?|[\ue000-\ue0ff]|\([^()]*\))[⁰¹²³⁴-⁹]*"
)
# The same for a subscript or a numerator, where 2ab is safe too.
_INDEX = re.compile(r"[\w.,∂\u0300-\u036f\ue000-\ue0ff]+|\([^()]*\)")
# What starts a factor or a power.
_JOINS = re.compile(r"[\w(\[|‖√∑∂^\ue000-\ue0ff]")
_RATIO = re.compile(r"−?[0-9.,]+(?:/[0-9]+|·10\S+)")
_LOOSE_SPACE = re.compile(
    r"(?<=[(\[/]) (?=\S)|(?<=\S) (?=[)\]⌉⌋/,·²³])"  # inside brackets, and around signs that bind
    r"|(?:(?<=[a-z²]{3})|(?<=ln)) (?=\()"  # after a function's name
    r"|(?<=_\w) (?=[‖|](?:$|[ ²/]))"  # before a closing bar
)


class Plain(Notation):
    def prose(self, text: str) -> str:
        return text

    def strong(self, inner: str) -> str:
        return inner

    def code(self, text: str, in_maths: bool) -> str:
        return text

    def latex(self, source: str) -> str:
        return self._tidied(mathml_tree(source))

    def mathml(self, tree: Element) -> str:
        return self._tidied(with_brackets(tree))

    def _tidied(self, tree: Element) -> str:
        text = _LOOSE_SPACE.sub("", re.sub(" {2,}", " ", self._linear(tree)))
        return re.sub(r"(^|[(\[] ?|[=,<>≤≥] ) ?([−+]) ", r"\1\2", text).strip()

    def maths(self, inner: str) -> str:
        return inner

    def displayed(self, parts: Sequence[str]) -> str:
        return f"\n    {'  '.join(parts)}\n"

    def figure(self, figure: "Figure", scope: Scope) -> str:
        return f"[{self.text(figure.alternative, scope)}]"

    def digits(self, text: str) -> str:
        return text

    def operator(self, sign: str) -> str:
        return f" {sign} " if sign in _SPACED else f"{sign} " if sign in ",;" else sign

    def group(self, *parts: str) -> str:
        return "".join(parts)

    def negative(self, inner: str) -> str:
        return "−" + inner

    def fenced(self, inner: str, fences: str = "()") -> str:
        return fences[0] + inner + fences[1]

    def fraction(self, top: str, bottom: str) -> str:
        return f"{_held(top, _INDEX)}/{_held(bottom)}"

    def power(self, base: str, exponent: str) -> str:
        return _scripted(base, "^", exponent, _SUPERSCRIPTS)

    def root(self, inner: str) -> str:
        return "√" + _held(inner)

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        is_spaced = any(" " in cell for row in rows for cell in row)
        return "[" + "; ".join((", " if is_spaced else " ").join(row) for row in rows) + "]"

    def placed(self, before: str, value: str, after: str) -> str:
        is_held = before.endswith(("/", "^", "√")) and not _SINGLE.fullmatch(value)
        is_ratio = _RATIO.fullmatch(value) and (_JOINS.match(after) or before[-1:].isdigit())
        return f"({value})" if is_held or is_ratio else value

    def _linear(self, element: Element) -> str:
        text = element.text or ""
        parts = [self._linear(child) for child in element]
        match element.tag:
            case "mo":
                return text + " " if len(text) > 1 else self.operator(text) if text else ""
            case "mi":
                return f" {text} " if text in FUNCTION_NAMES else unicodedata.normalize("NFKC", text)
            case "mspace":
                return " "
            case "mfrac":
                return (
                    " choose ".join(parts) if element.get("linethickness") == "0" else self.fraction(*parts)
                )
            case "msqrt":
                return self.root("".join(parts))
            case "mroot":
                return self.power(_held(parts[0]), self.fraction("1", parts[1]))
            case "mover" if parts[1].strip() in _ACCENTS:
                return _accented(parts[0].strip(), *_ACCENTS[parts[1].strip()])
            case "msup" | "mover":
                is_compound = _innermost(element[0]).tag in ("mfrac", "msqrt", "mroot", "msup", "msubsup")
                base = f"({parts[0].strip()})" if is_compound else parts[0].rstrip()
                return _closed(self.power(base, parts[1]))
            case "msub" | "munder" | "msubsup" | "munderover":
                lowered = _scripted(parts[0].rstrip(), "_", parts[1], _SUBSCRIPTS, _INDEX)
                return _closed(self.power(lowered, parts[2]) if len(parts) > 2 else lowered)
            case "mtable":
                return "; ".join(parts)
            case "mtr":
                return "  ".join(parts)
        for at, child in enumerate(map(_innermost, element)):
            before, after = "".join(parts[:at]).rstrip(), "".join(parts[at + 1 :]).lstrip(" ")
            is_ratio = child.tag == "mfrac" and child.get("linethickness") != "0"
            is_open_root = child.tag == "msqrt" and not parts[at].endswith(")")
            if is_ratio and before[-1:].isdigit():
                parts[at] = f" ({parts[at]})"
            elif ((is_ratio or is_open_root) and _JOINS.match(after)) or (is_ratio and before.endswith("/")):
                parts[at] = f"({parts[at]})"  # 1/2x could be 1/(2x)
        return text + "".join(parts)


def _innermost(element: Element) -> Element:
    return _innermost(element[0]) if element.tag == "mrow" and len(element) == 1 else element


def _held(text: str, single: re.Pattern[str] = _SINGLE) -> str:
    text = text.strip()
    return text if single.fullmatch(text) else f"({text})"


def _closed(scripted: str) -> str:
    """A space ends a script that is written at full size."""
    return scripted + " " * bool(scripted[-1].isascii() or MARKER.match(scripted[-1]))


def _accented(base: str, mark: str, name: str) -> str:
    return unicodedata.normalize("NFC", base + mark) if len(base) == 1 else f"{name}({base})"


def _scripted(
    base: str, sign: str, script: str, small: dict[str, str], single: re.Pattern[str] = _SINGLE
) -> str:
    script = re.sub(r" *([+−=<>≤≥,]) *", r"\1", script.strip())
    if all(character in small for character in script):
        return base + "".join(small[character] for character in script)
    return base + sign + _held(script, single)


@cache
def plain_text(language: Language) -> Plain:
    return Plain(language)
