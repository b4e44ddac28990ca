"""Finding exercises by id. A file is named after its exercise, so only the ones in use are imported."""

import importlib
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType

from ..templates.text import _
from .authoring.exercise import Exercise
from .errors import ExerciseFault, InputError, unknown

TOPICS = {
    "memory": _("Vectors and memory"),
    "networks": _("Neurons and networks"),
    "supervised": _("Supervised learning"),
    "radial": _("Radial and other architectures"),
    "som": _("Self-organising maps"),
    "genetic": _("Genetic algorithms"),
    "concepts": _("Concepts"),
}


@cache
def _modules() -> dict[str, str]:
    return {
        file.stem.replace("_", "-"): f".{topic}.{file.stem}"
        for topic in TOPICS
        for file in sorted((Path(__file__).parent / topic).glob("[a-z]*.py"))
    }


def exercise_ids() -> list[str]:
    return list(_modules())


@cache
def find_exercise(id: str) -> Exercise:
    if id not in _modules():
        raise InputError(unknown("exercise", id, _modules()))
    module = importlib.import_module(_modules()[id], __package__)
    return next(each for each in vars(module).values() if isinstance(each, Exercise) and each.id == id)


def exercises_in(path: Path) -> dict[str, Exercise]:
    """The exercises that an instructor's Python file defines, or all those in a folder of such files."""
    if not path.exists():
        raise InputError("no such file", path)
    found: dict[str, Exercise] = {}
    for file in sorted(path.rglob("[!._]*.py")) if path.is_dir() else [path]:
        for exercise in _defined_in(file.resolve(), file.read_bytes()):
            if found.setdefault(exercise.id, exercise) is not exercise:
                raise exercise.fault("another exercise has the same id")
    return found


@cache
def _defined_in(file: Path, source: bytes) -> list[Exercise]:
    module = ModuleType(f"stepmark_own_{len(sys.modules)}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(source, file, "exec"), vars(module))
    except Exception as error:
        lines = [
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_code.co_filename == str(file)
        ]
        line, cause = (
            (error.lineno, error.msg)
            if isinstance(error, SyntaxError)
            else (lines[-1] if lines else 1, error)
        )
        raise ExerciseFault(f"{type(error).__name__}: {cause}", file, f"line {line}") from error
    exercises = (each for each in vars(module).values() if isinstance(each, Exercise))
    return [each for each in exercises if each.function.__code__.co_filename == str(file)]
