"""Every exercise at an instructor's hand: those that ship, those in the course folder, and installed ones."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType

from .. import engine, templates
from ..support.errors import InputError, nearest, unknown
from ..support.files import digest_of_files, files_under
from .authoring.exercise import Exercise
from .catalogue import exercise_ids, find_exercise
from .own import exercises_in, exercises_of, load_fault

ENTRY_POINTS = "stepmark.exercises"
OWN_FOLDERS = ("exercises", "questions")
QUIZ = "concept-quiz"


@dataclass(frozen=True)
class Library:
    """An instructor's code runs only when one of their exercises, or the whole list, is asked for.

    What is found is kept, so it takes a new library to see a later edit.
    """

    course: Path | None = None
    _found: dict[str, Exercise] = field(default_factory=dict, init=False, compare=False)

    def __reduce__(self) -> tuple[type["Library"], tuple[Path | None]]:
        return Library, (self.course,)  # another process loads the exercises for itself

    def find(self, id: str) -> Exercise:
        if id not in self._found:
            self._found[id] = self._load(id)
        return self._found[id]

    def _load(self, id: str) -> Exercise:
        if id == QUIZ:
            return self._quiz()
        if id in exercise_ids():
            folder = self.own_folder("exercises")
            if folder and any(folder.glob(f"{id.replace('-', '[-_]')}.py")):
                self._own()  # refuses an edited copy that kept the id, which would otherwise be passed over
            return find_exercise(id)
        own = self._own()
        if id not in own:
            known = [*exercise_ids(), *own]
            hint = "" if nearest(id, known, cutoff=0.6) else " Your own go in exercises/."
            raise InputError(unknown("exercise", id, known) + hint)
        return own[id]

    def version(self, id: str) -> str | None:
        """Changes whenever the exercise's wording could. None where an installed package could decide it."""
        return _shipped_version() if id != QUIZ and id in exercise_ids() else self._own_version

    @cached_property
    def _own_version(self) -> str | None:
        return (
            None if _installed() else digest_of_files([(_shipped_version(), b""), *self.own_files().items()])
        )

    def own_files(self) -> dict[str, bytes]:
        folders = {name: own for name in OWN_FOLDERS if (own := self.own_folder(name))}
        return {path: data for name, own in folders.items() for path, data in files_under(own, name)}

    def everything(self) -> dict[str, Exercise]:
        return {id: self.find(id) for id in exercise_ids()} | self._own()

    def _own(self) -> dict[str, Exercise]:
        found: dict[str, Exercise] = {}
        folder = self.own_folder("exercises")
        installed = [exercise for module in _installed() for exercise in exercises_of(module)]
        for exercise in [*installed, *(exercises_in(folder).values() if folder else ())]:
            if exercise.id in exercise_ids() or found.setdefault(exercise.id, exercise) is not exercise:
                raise exercise.fault("another exercise has the same id; give this one its own")
        return found

    def own_folder(self, name: str) -> Path | None:
        folder = self.course and self.course / name
        # In a clone of Stepmark itself, exercises/ is the package and not an instructor's folder.
        return (
            folder if folder and folder.is_dir() and not (folder / "authoring" / "work.py").exists() else None
        )

    def _quiz(self) -> Exercise:
        folders = [
            self.own_folder("questions"),
            *(Path(each.__file__ or "").parent / "questions" for each in _installed()),
        ]
        files = [file for folder in folders if folder for file in sorted(folder.glob("*.toml"))]
        return (
            _quiz_over(tuple((file, file.read_bytes()) for file in files)) if files else find_exercise(QUIZ)
        )


@cache
def _shipped_version() -> str:
    folders = Path(__file__).parent, Path(engine.__file__).parent, Path(templates.__file__).parent / "locales"
    return digest_of_files(file for folder in folders for file in files_under(folder, folder.name))


@cache
def _quiz_over(files: tuple[tuple[Path, bytes], ...]) -> Exercise:
    from .concepts._bank import read_questions
    from .concepts.concept_quiz import quiz_with

    return quiz_with([question for file, _content in files for question in read_questions(file)])


@cache
def _installed() -> list[ModuleType]:
    from importlib.metadata import entry_points

    try:
        return [entry.load() for entry in entry_points(group=ENTRY_POINTS)]
    except Exception as error:
        raise load_fault(error) from error
