"""The kinds of box that an LMS can mark, and a step laid out as such boxes."""

from dataclasses import dataclass, field
from typing import TypeAlias

from ...engine.arithmetic import Fraction
from ...exercises.authoring.steps import Step
from ...grader.marking import NOTHING
from ...support.errors import InputError
from ...templates.text import Text

Said: TypeAlias = list[Text | str]


class Unmarkable(InputError):
    """The target would mark this step wrongly."""

    def __init__(self, step: Step, reason: str) -> None:
        super().__init__(
            f"the step '{step.name}' cannot be exported: {reason}. Leave it out with steps = […]"
        )


def decimal_text(units: int, places: int) -> str:
    return "%.*f" % (places, units / 10**places)  # noqa: UP031 (twice as quick as a nested format)


@dataclass(slots=True)
class Number:
    """Right within `reach` of `value`, limits included. Both count units of the last of `places` decimals."""

    value: int
    reach: int
    places: int
    rivals: dict[int, Said] = field(default_factory=dict)  # wrong values, and the mistakes that give them
    is_blind: bool = False  # zero or the unchanged old value is right

    @property
    def width(self) -> int:
        """In characters. It follows from the precision alone, so that it says nothing about the answer."""
        return self.places + 5 if self.places else 7


@dataclass(slots=True)
class Typed:
    """Text, in either letter case."""

    accepted: list[str]
    rivals: dict[str, Said] = field(default_factory=dict)


@dataclass(slots=True)
class Select:
    """A drop-down list, which can hold plain text only."""

    options: list[str]
    right: int


@dataclass(slots=True)
class Options:
    """Radio buttons or, if `is_multiple`, tick boxes, of which the last says that none applies."""

    options: list[Text]
    right: list[int]
    whys: list[Text | str | None]
    is_multiple: bool = False

    def share(self, position: int) -> Fraction:
        """What choosing this option adds to the step, whose total the target keeps from going below zero."""
        if position in self.right:
            return Fraction(1, len(self.right))
        if not self.is_multiple:
            return Fraction(0)
        none = len(self.options) - 1
        return Fraction(-1) if none in (position, *self.right) else Fraction(-1, none - len(self.right))


Gap: TypeAlias = Number | Typed | Select | Options


@dataclass(slots=True)
class Part:
    position: int
    step: Step
    rows: list[list[Gap]]
    hints: Said = field(default_factory=list)
    captions: Said = field(default_factory=list)  # one before each row, or none
    legend: Said = field(default_factory=list)  # the lettered options that drop-down lists refer to
    results: Said = field(default_factory=list)  # what the worked solution adds for a converted step
    conversion: str | None = None  # what the instructor is told
    points: Fraction = NOTHING

    @property
    def gaps(self) -> list[Gap]:
        return [gap for row in self.rows for gap in row]

    @property
    def is_list(self) -> bool:
        return type(self.rows[0][0]) is Options
