"""What reading takes and gives."""

from dataclasses import dataclass
from typing import Any

from ...engine.arithmetic.grammar import SyntaxProblem
from ...templates.language import Language
from ...templates.text import Code, Text, _


@dataclass(frozen=True, slots=True)
class Conventions:
    language: Language
    evaluated: bool = False  # refuse calculations such as 1/(1+e^0.1)


@dataclass(slots=True)
class Reading:
    cells: list[Any]
    transposed: bool = False  # typed with rows and columns exchanged; the cells are in the expected order


class Unreadable(Exception):
    def __init__(self, reason: Text) -> None:
        super().__init__(reason.message)
        self.reason = reason


class Ambiguous(Unreadable):
    def __init__(self, first: list[Any], second: list[Any]) -> None:
        one, other = (Code(" ".join(f"{cell:.10g}" for cell in cells)) for cells in (first, second))
        super().__init__(_("It could mean @one or @other.", one=one, other=other))


def unreadable_syntax(problem: SyntaxProblem) -> Unreadable:
    piece = Code(problem.detail[:40])
    reasons = {
        "too-long": _("It is too long."),
        "too-deep": _("Its brackets or powers are nested too deeply."),
        "too-large": _("It holds a number that is too large."),
        "undefined": _("Its value is undefined, as when dividing by zero."),
        "unfinished": _("It stops before it is complete."),
        "two-numbers": _("It has two values with no sign between them."),
        "unknown-name": _("The name @piece is unknown here.", piece=piece),
        "unexpected": _("The sign @piece is out of place.", piece=piece),
    }
    return Unreadable(reasons[problem.reason])
