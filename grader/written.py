"""Written steps. They follow an exercise's own steps, and no run of the exercise knows of them."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from ..exercises.authoring.exercise import exercise
from ..exercises.authoring.steps import Step
from ..exercises.authoring.work import Work
from ..templates.text import _
from .key import Key

WRITTEN_ID = "written"


@exercise(WRITTEN_ID, _("Written answer"), topic="", draw=lambda _draw: {})
def _no_exercise(_work: Work) -> None:
    pass


def prompt_key(paragraphs: Sequence[str]) -> Key:
    """The key of an item that sets no exercise. It has a statement, and no step yet."""
    work = Work()
    work.statement = list(paragraphs)
    return Key(_no_exercise, {}, {}, work, [], [])


def with_written(key: Key, steps: Sequence[Step]) -> Key:
    if not steps:
        return key
    work, first = copy(key.work), len(key.steps)
    numbered = (replace(step, first_cell=at) for at, step in enumerate(steps, work.cell_count))
    work.steps = [*key.steps, *numbered]
    return replace(
        key,
        work=work,
        precisions=[*key.precisions, *[None] * len(steps)],
        asked=[*key.asked, *range(first, first + len(steps))],
        computed=key,
    )
