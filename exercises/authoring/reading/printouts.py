"""What Python, NumPy, PyTorch, MATLAB and R print, and tables, as plain values and rows."""

import re

_PROMPT = re.compile(r"^(?:Out ?\[\d+\]:|>>>?|ans ?=|Parameter containing:)\s*")
_SETTING = re.compile(
    r",\s*+(?:dtype|device|requires_grad|grad_fn|shape)=(?:<\w+>|'[\w:]+'|\([\d, ]*\)|[\w.]+)"
)
_TYPE = re.compile(
    r"(?<![\w.])(?:(?:np|numpy|torch|jnp|tf|sp|sympy)\.)?"
    r"(?:(?:float|u?int)\d{0,3}|[aA]rray|[mM]atrix|[tT]ensor|Decimal|frozenset)(?=\()|^c(?=\([^()]*,)"
)
_QUOTED_NUMBER = re.compile(r"\('([-+\d.eE]+)'\)")
_FRACTION = re.compile(r"\b(?:Fraction|Rational)\((-?\d+), ?(\d+)\)")
_R_POSITION = re.compile(r"^ ?\[\d+\] ", re.MULTILINE)
_R_VECTOR = re.compile(r"\[1\] [^\[(*/]")
_R_ROW = re.compile(r"^ ?\[\d+,\]", re.MULTILINE)
# R and MATLAB print a wide matrix as blocks of columns, each under a heading.
_BLOCK = re.compile(r"^ ?(?:(?:\[,\d+\] ?)+|Columns? \d+(?: (?:through|and) \d+)?:? ?)$", re.MULTILINE)
_MATLAB_SIZE = re.compile(r"^\d+[x*]\d+ [a-z\d ]{0,20}(?:matrix|array|vector) ?\n")
_MATLAB_FACTOR = re.compile(r"(1(?:\.0+)?e[-+]\d+) ?\* ?\n(.*)", re.DOTALL)
_RULE = re.compile(r"[ |:+]*+-[-|:+ ]{2,}")
_BRACKET_PIECES = str.maketrans("⎡⎢⎣⎤⎥⎦⎛⎜⎝⎞⎟⎠│", " " * 12 + "|")


def without_printout(text: str) -> str:
    text = _PROMPT.sub("", text)
    if "(" in text:
        text = _QUOTED_NUMBER.sub(r"(\1)", _TYPE.sub("", _SETTING.sub("", text)))
        text = _FRACTION.sub(r"(\1/\2)", text)
    if _R_VECTOR.match(text):
        return " ".join(_R_POSITION.sub("", text).split())
    if "\n" not in text:
        return text
    text = _MATLAB_SIZE.sub("", text).strip()
    if scaled := _MATLAB_FACTOR.fullmatch(text):
        return f"{scaled[1]}*[{_side_by_side(scaled[2])}]"
    return _side_by_side(text)


def _side_by_side(text: str) -> str:
    before, *blocks = _BLOCK.split(_R_ROW.sub("", text))
    rows = [[row for row in block.split("\n") if row.strip()] for block in blocks]
    if before.strip() or len(set(map(len, rows))) > 1:
        return text if blocks else before
    return "\n".join(map(" ".join, zip(*rows)))


def without_table_lines(text: str, rows: int) -> str:
    """Rows between bars, as in Markdown. A heading is left out if it would be one row too many."""
    lines = [line.strip() for line in text.translate(_BRACKET_PIECES).split("\n") if line.strip()]
    if "|" not in text or (
        len(lines) > 1 and not all("|" in line or _RULE.fullmatch(line) for line in lines)
    ):
        return text.translate(_BRACKET_PIECES)
    body = [line for line in lines if not _RULE.fullmatch(line)]
    is_ruled = len(body) < len(lines)
    if not is_ruled and not (all(line[0] == "|" for line in lines) and lines[0][-1] == "|"):
        return text
    if len(lines) > 2 and _RULE.fullmatch(lines[1]) and len(body) == rows + 1:
        body = body[1:]
    table = (line.removeprefix("|").removesuffix("|").split("|") for line in body)
    return "\n".join(" & ".join(cell.strip() or "?" for cell in row) for row in table)
