"""Choosing which of a variant's steps are asked, and which as multiple choice."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..exercises.authoring.draws import Draw
from ..grader.key import Key
from ..support.errors import InputError
from .menus import draw_menu


def matching_steps(key: Key, patterns: Sequence[str]) -> list[int]:
    """The positions of the steps so named; `winner_*` stands for every winner."""
    return [at for at, step in enumerate(key.steps) if any(fnmatchcase(step.name, each) for each in patterns)]


def ask(key: Key, steps: Sequence[str] | None, as_choice: Sequence[str], seed: int) -> Key:
    if steps is not None:
        key.asked = matching_steps(key, steps)
        if not key.asked:
            raise InputError(
                f"some variants of '{key.exercise.id}' have none of the steps {', '.join(steps)}"
            )
    if as_choice:
        draw = Draw(seed + 1)
        for position in matching_steps(key, as_choice):
            if position in key.asked and key.steps[position].kind.is_numeric:
                key.menus[position] = draw_menu(key, position, draw)
    return key
