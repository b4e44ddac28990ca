"""What people and programs write around an answer. Only what cannot change its meaning is passed over."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ....engine.arithmetic.grammar import TYPED_FUNCTIONS
from ....engine.arithmetic.spellings import normalise
from ....templates.text import _
from .base import Unreadable
from .printouts import without_printout

_CALCULATION = rf"(?i:{'|'.join(TYPED_FUNCTIONS)}|frac)[\d({{_]"
_NAME = rf"(?!{_CALCULATION})[^\W\d][\w{{}}^'*]{{0,30}}+(?:\([\w, ]{{0,20}}\)|\[[\d, ]{{1,9}}\])?"
_LABEL = re.compile(rf"^(?:[^\W\d]{{2,20}} ){{0,3}}{_NAME}\s*+(?::=|=(?!>)|:)")
_CELL_LABEL = re.compile(rf"(?<![^\s,;(\[])({_NAME})\s*+[=:]")
_WRAPPED = re.compile(r"""["“”„«]([^"“”„«»]*)["“”»]\.?|'([^']*)'|`+([^`]*)`+|\*\*([^*]*)\*\*""")
_ABOUT = r"approx[a-z]*\.?|about|around|roughly|circa|ca\.|περίπου|περιπου|oko[łl]o|ok\.|w przybli[żz]eniu"
_OPENING = re.compile(
    rf"^(?:(?:the )?(?:answer|result) is|odp\.|wynik to|απ\.|είναι|is(?= ))? ?:? ?(?:{_ABOUT})? ?",
    re.IGNORECASE,
)
_ROUNDED = (
    r"(?:rounded(?: off)?|στρογγυλ[^\W\d]*|(?:po |w )?zaokr[^\W\d]*\.?)"
    r"|(?:rounded )?(?:to |με |σε |do )?\d ?"
    r"(?:d\.? ?p\.?|s\.? ?f\.?|decimals?(?: places?)?|sig[a-z]*\.? (?:fig|digit)[a-z]*\.?"
    r"|δεκαδικά(?: ψηφία)?|δ\.ψ\.|miejsca? po przecinku)"
)
_CLOSING = re.compile(
    rf"(?<=[\w)\]}}%.|']) ?(?:\((?:{_ABOUT}|{_ROUNDED})\)|(?<= )(?:{_ABOUT}|{_ROUNDED}))\.?$", re.IGNORECASE
)
_AND = re.compile(r",?\s+(?:and|και|oraz|i)\s+", re.IGNORECASE)
_ELLIPSIS = re.compile(r"(?<=\d)\.\.\.(?![\d.])")


def undressed(text: str) -> str:
    """Normalised, and without quotes or what a program prints around a value."""
    text = re.sub("  +", " ", normalise(text)).strip()
    if wrapped := _WRAPPED.fullmatch(text):
        text = "".join(wrapped.groups(""))
    return without_printout(text).strip()


def without_label(text: str) -> str:
    return undressed(_LABEL.sub("", text))


def without_remarks(text: str, has_cells: bool) -> str:
    text = text.rstrip(";, ")
    if has_cells:
        _require_order(_CELL_LABEL.findall(text))
    text = _OPENING.sub("", without_label(text))
    if has_cells:
        text = _CELL_LABEL.sub(" ", text)
    return _ELLIPSIS.sub("", _CLOSING.sub("", text)).strip()


def with_commas_for_and(text: str) -> str:
    return _AND.sub(", ", text)


def _require_order(labels: list[str]) -> None:
    """Values are taken as they come, so `x2 = 5, x1 = 3` must not pass for (5, 3)."""
    latest: dict[str, list[int]] = {}
    for label in labels:
        stem, numbers = re.sub(r"[\W\d_]", "", label), list(map(int, re.findall(r"\d+", label)))
        if numbers < latest.get(stem, []):
            raise Unreadable(_("Its values are labelled out of order."))
        latest[stem] = numbers


def without_unit(text: str, unit: Sequence[str]) -> str:
    return _unit_pattern(tuple(unit)).sub("", text) if unit else text


@lru_cache(maxsize=256)
def _unit_pattern(spellings: tuple[str, ...]) -> re.Pattern[str]:
    names = "|".join(map(_spelling, sorted(spellings, key=len, reverse=True)))
    signs = "".join(re.escape(each) for each in spellings if len(each) == 1 and each in "€£¥")
    after = rf"(?<=[\d)\]}}.|']) ?(?:(?:{names})(?![\w/^(]) ?(?:\.$)?|[(\[](?:{names})[)\]])(?<! )"
    return re.compile(after + (rf"|[{signs}] ?(?=[-\d])" if signs else ""))


def _spelling(name: str) -> str:
    """In either case, except that a small m (milli) and a capital one (mega) are never exchanged."""
    name = normalise(name) or name
    pattern = re.escape(name.removesuffix("*")).replace("/", " ?/ ?").replace(r"\^\(2\)", r"\^?\(?2\)?")
    if name.endswith("*"):
        return rf"(?i:{pattern}[^\W\d]*)"
    if len(name) <= 3 and name[0] in "mM":
        return f"{name[0]}(?i:{pattern[1:]})" + (
            f"|{pattern.lower()}" if name.isupper() and len(name) > 1 else ""
        )
    return f"(?i:{pattern})"
