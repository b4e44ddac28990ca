"""Plain Unicode text, for the terminal, answer files and JSON."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from ..language import Language
from .mathml import FUNCTION_NAMES, mathml_tree
from .notation import Notation, Scope
from .typeset import with_brackets

if TYPE_CHECKING:
    from ..figures import Figure

_SPACED = set("+−=≈≠<>≤≥→←⊙⊕×∈±⇒")
_SUBSCRIPTS = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉"))
_SUPERSCRIPTS = dict(zip("0123456789−⊤′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ′"))
_SINGLE = re.compile(r"[\w.,\ue000-\ue0ff]+|\([^()]*\)")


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
        return re.sub(r"(^|[(\[] ?|[=,<>≤≥] ) ?− ", r"\1−", self._linear(tree).replace("  ", " ")).strip()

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
        return f"{_held(top)}/{_held(bottom)}"

    def power(self, base: str, exponent: str) -> str:
        return _scripted(base, "^", exponent, _SUPERSCRIPTS)

    def root(self, inner: str) -> str:
        return "√" + _held(inner)

    def matrix(self, rows: Sequence[Sequence[str]]) -> str:
        is_spaced = any(" " in cell for row in rows for cell in row)
        return "[" + "; ".join((", " if is_spaced else " ").join(row) for row in rows) + "]"

    def _linear(self, element: Element) -> str:
        text = element.text or ""
        parts = [self._linear(child) for child in element]
        match element.tag:
            case "mo":
                return text + " " if len(text) > 1 else self.operator(text) if text else ""
            case "mi":
                return text + " " if text in FUNCTION_NAMES else unicodedata.normalize("NFKC", text)
            case "mspace":
                return " "
            case "mfrac":
                return self.fraction(*parts)
            case "msqrt":
                return self.root("".join(parts))
            case "msup" | "mover":
                return self.power(*parts)
            case "msub" | "munder" | "msubsup" | "munderover":
                lowered = _scripted(parts[0].strip(), "_", parts[1], _SUBSCRIPTS)
                scripted = self.power(lowered, parts[2]) if len(parts) > 2 else lowered
                return scripted + " " * scripted[-1].isascii()
            case "mtable":
                return "; ".join(parts)
            case "mtr":
                return "  ".join(parts)
        for at, (child, following) in enumerate(pairwise(element)):
            if child.tag == "mfrac" and (following.tag != "mo" or following.text in ("(", "[", "|", "‖")):
                parts[at] = f"({parts[at]})"  # 1/2x could be 1/(2x)
        return text + "".join(parts)


def _held(text: str) -> str:
    text = text.strip()
    return text if _SINGLE.fullmatch(text) else f"({text})"


def _scripted(base: str, sign: str, script: str, small: dict[str, str]) -> str:
    script = script.replace(" ", "")
    if all(character in small for character in script):
        return base + "".join(small[character] for character in script)
    return base + sign + _held(script)


@cache
def plain_text(language: Language) -> Plain:
    return Plain(language)
