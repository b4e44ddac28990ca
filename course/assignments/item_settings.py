"""An item's fixed and narrowed parameters, sizes and steps, checked against its exercise."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...engine.arithmetic import Fraction
from ...exercises.authoring.draws import Settings, size_names
from ...exercises.authoring.exercise import Exercise
from ...exercises.authoring.params import read_params
from ...generator.asked_steps import matching_steps
from ...generator.variants import draw_variant
from ...grader.key import Key
from ...support.errors import InputError, unknown

MOST_NARROWED_VALUES = 1000
SAMPLES = 30  # variants looked through for a step's name, since not every variant has every step


def split_params(params: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The fixed values, and for each narrowed parameter the values to choose among."""
    fixed = {name: value for name, value in params.items() if not isinstance(value, dict)}
    return fixed, {name: _choices(name, value) for name, value in params.items() if name not in fixed}


def _choices(name: str, narrowing: dict[str, Any]) -> list[Any]:
    place = f"parameter '{name}'"
    if set(narrowing) == {"choose"} and isinstance(narrowing["choose"], list) and narrowing["choose"]:
        return narrowing["choose"]
    try:
        low, high, step = (Fraction(str(narrowing[each])) for each in ("min", "max", "step"))
        count = (high - low) // step + 1
    except (KeyError, ValueError, ZeroDivisionError):
        count = 0
    else:
        if len(narrowing) == 3 and step > 0 and 0 < count <= MOST_NARROWED_VALUES:
            return [low + at * step for at in range(count)]
    forms = "{ choose = [0.1, 0.5] } or { min = 0.1, max = 0.5, step = 0.1 }"
    raise InputError(f"narrow it as {forms}, with 1 to {MOST_NARROWED_VALUES} values", place=place)


def check_params(exercise: Exercise, settings: Settings) -> None:
    read_params(exercise.declared, settings.fixed, partial=True)
    for name, values in settings.narrowed.items():
        for value in values:
            read_params(exercise.declared, {name: value}, partial=True)


def check_sizes(exercise: Exercise, settings: Settings) -> None:
    names = size_names(exercise.draw) if settings.sizes else []
    for name in settings.sizes:
        if name not in names:
            raise InputError(
                unknown("size", name, names) if names else f"'{exercise.id}' has no sizes to set"
            )


def check_steps(
    exercise: Exercise, settings: Settings, patterns: Sequence[str], numeric: bool = False
) -> None:
    def samples() -> Iterator[Key]:
        return (draw_variant(exercise, seed, settings) for seed in range(SAMPLES))

    for pattern in patterns:
        key = next((each for each in samples() if matching_steps(each, [pattern])), None)
        if key is None:
            raise InputError(unknown("step", pattern, [step.name for step in next(samples()).steps]))
        if numeric and not any(key.steps[at].kind.is_numeric for at in matching_steps(key, [pattern])):
            raise InputError(f"the step '{pattern}' is not numeric, so it cannot be made multiple choice")
