"""One go at one variant: checking steps, asking for hints and giving up on a step."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from ..generator.documents.pages import SheetItem
from ..grader.key import Key
from ..grader.marking import Rules, StepMark, mark
from ..templates.notations.notation import Notation
from ..templates.text import Text, _
from .hints import Hint, hints
from .progress import Progress

MOST_HINTS = 10
LONGEST_ANSWER = 50_000


class Trail(BaseModel):
    """What the student has done, by step name. A browser holds it between requests, so it holds no answer."""

    model_config = ConfigDict(extra="forbid", strict=True)

    checked: dict[str, Annotated[str, Field(max_length=LONGEST_ANSWER)]] = {}
    hints: dict[str, Annotated[int, Field(ge=0, le=MOST_HINTS)]] = {}
    shown: list[str] = []
    has_slipped: bool = False
    is_counted: bool = False


class Attempt:
    def __init__(self, key: Key, write: Notation, trail: Trail | None = None) -> None:
        self.key, self.trail = key, trail or Trail()
        self.item = SheetItem(key.exercise.id, key, Rules(language=write.language))
        self.names = [step.name for step in key.steps]
        self._hints = dict(zip(self.names, hints(key, write)))
        self.marks = self._marked()

    def _marked(self) -> dict[str, StepMark]:
        return {each.name: each for each in mark(self.key, self.trail.checked, self.item.rules).steps}

    def check(self, texts: Mapping[str, str]) -> None:
        """Text that cannot be read is no slip."""
        self.trail.checked |= {name: text for name, text in texts.items() if name in self.names}
        self.marks = self._marked()
        self.trail.has_slipped |= any(
            each.verdict in ("wrong", "partial") and not each.lacks_only_cells for each in self.marks.values()
        )

    def hints_given(self, name: str) -> list[Hint]:
        return self._hints[name][: self.trail.hints.get(name, 0)]

    def has_hint(self, name: str) -> bool:
        return self.trail.hints.get(name, 0) < len(self._hints[name])

    def hint(self, name: str) -> None:
        if self.has_hint(name):
            self.trail.hints[name] = self.trail.hints.get(name, 0) + 1

    def show(self, *names: str) -> None:
        self.trail.shown += [name for name in names if not self.is_settled(name)]

    def is_settled(self, name: str) -> bool:
        return name in self.trail.shown or self.marks[name].verdict in ("correct", "carried")

    @property
    def is_finished(self) -> bool:
        return all(map(self.is_settled, self.names))

    @property
    def is_solved(self) -> bool:
        return self.is_finished and not self.trail.shown

    @property
    def is_flawless(self) -> bool:
        return self.is_solved and not self.trail.has_slipped and not any(self.trail.hints.values())

    @property
    def conclusion(self) -> Text:
        if self.is_flawless:
            return _("Solved, with every step right first time.")
        if self.is_solved:
            return _("Solved. Try new numbers, and see whether you can do it with no slip or hint.")
        return _("Finished with the help of the solution. Try it again with new numbers.")

    def count(self, progress: Progress) -> bool:
        """Once, when it is finished. Says whether it did."""
        if not self.is_finished or self.trail.is_counted:
            return False
        progress.add(self.key.exercise.id, self.is_solved, self.is_flawless)
        self.trail.is_counted = True
        return True
