"""A part of one of our own HTML pages, written out again in any notation."""

import copy
import re
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, tostring

if TYPE_CHECKING:
    from .notation import Notation

SVG = "{http://www.w3.org/2000/svg}"
# The page may have been edited, so nothing that could run or load is passed on.
_INERT_TAG = re.compile(
    r"m(?:ath|row|[ion]|text|space|frac|sqrt|root|su[bp]|subsup|under|over|underover|table|t[rd]|style|padded"
    r"|phantom|enclose)|svg|title|g|text|tspan|path|line|polyline|polygon|rect|circle|ellipse"
)
_ACTIVE_ATTRIBUTE = re.compile(r"on.*|.*href|src", re.IGNORECASE)


def rewritten(element: Element, write: "Notation") -> str:
    """What the element holds."""
    parts = [write.prose(element.text)] if element.text else []
    for child in element:
        parts += [_piece(child, write), write.prose(child.tail) if child.tail else ""]
    return "".join(parts)


def _piece(element: Element, write: "Notation") -> str:
    if element.tag == "math":
        wrap = write.formula_piece if element.get("displaystyle") else write.maths
        return wrap(_maths(element, write))
    if element.get("class") == "display":
        return write.displayed([_maths(part, write) for part in element])
    if element.tag == f"{SVG}svg":
        return write.picture(_inert(element))
    if element.tag == "code":
        return write.code("".join(element.itertext()), in_maths=False)
    inner = rewritten(element, write)
    return write.strong(inner) if element.tag == "strong" else inner


def _maths(math: Element, write: "Notation") -> str:
    row = Element("mrow")
    row.extend(_inert(math))
    return write.mathml(row)


def _inert(element: Element) -> Element:
    """A copy without namespaces, and with only what draws."""
    attributes = {name: value for name, value in element.items() if not _ACTIVE_ATTRIBUTE.fullmatch(name)}
    kept = Element(element.tag.removeprefix(SVG), attributes)
    kept.text = element.text
    kept.extend(_inert(child) for child in element if _INERT_TAG.fullmatch(child.tag.removeprefix(SVG)))
    return kept


def markup(element: Element) -> str:
    return tostring(element, "unicode", short_empty_elements=False)


def svg_markup(svg: Element) -> str:
    return markup(svg).replace("<svg", f'<svg xmlns="{SVG.strip("{}")}"', 1)


def with_brackets(tree: Element) -> Element:
    """For a format without our style sheet, which draws a matrix's brackets."""
    tree = copy.deepcopy(tree)
    for matrix in tree.findall(".//mtable[@class='matrix']"):
        opening, table, closing = Element("mo"), Element("mtable"), Element("mo")
        opening.text, table[:], closing.text = "[", list(matrix), "]"
        matrix.tag, matrix.attrib, matrix[:] = "mrow", {}, [opening, table, closing]
    return tree
