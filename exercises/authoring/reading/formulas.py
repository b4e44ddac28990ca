"""Reading a formula."""

import re
from collections.abc import Iterable
from contextlib import suppress

from ....engine.arithmetic.formulas import Formula
from ....engine.arithmetic.grammar import SyntaxProblem, parse
from ....templates.text import _
from .base import Unreadable, unreadable_syntax
from .remarks import undressed

_LABEL = re.compile(r"^[^:=]{1,30}:=?")
# In `2u, u = x - 1` and `2u where u = x - 1`, the last side is not the answer.
_ANOTHER_STATEMENT = re.compile(
    r"(?:[,;\n]| (?:where|for|with|at|όπου|για|με|gdzie|dla)) ?[^\W\d]\w{0,20} ?$|[<>!]$"
)
_SPACED_EXPONENT = re.compile(r"(?<=\d) ?([eE]) ?(?=[-+]\d)")


def read_formula(text: str, variables: Iterable[str]) -> Formula:
    """The last side of an equation."""
    text = _LABEL.sub("", undressed(text)).rstrip(".; ")
    *earlier, last = _SPACED_EXPONENT.sub(r"\1", text).split("=")
    if any(map(_ANOTHER_STATEMENT.search, earlier)):
        raise Unreadable(_("It is not one value."))
    if earlier and last.strip() == "0":  # a derivative, already set to zero for the next step
        with suppress(SyntaxProblem):
            return Formula(parse(earlier[-1], variables))
    try:
        return Formula(parse(last, variables))
    except SyntaxProblem as problem:
        raise unreadable_syntax(problem) from None
