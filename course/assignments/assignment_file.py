"""Reading an assignment from its TOML file, with each error placed on its line."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ...exercises.authoring.exercise import Exercise
from ...exercises.authoring.kinds.program import PROGRAM
from ...exercises.library import Library
from ...generator.programs.inputs import require_variety
from ...generator.programs.starter import file_names
from ...generator.variants import draw_variant
from ...support.errors import InputError, unknown
from ...support.settings import Location, cause_of, first_problem, place_of
from ...support.text_files import parse_toml, read_bytes, toml_text
from ...templates.language import LANGUAGES, language_for
from ..course_file import read_course_file
from ..style import Style
from .assignment import KEPT_AS_RELEASED, Assignment, Item, Showing
from .deadlines import LateRules
from .item_settings import check_params, check_sizes, check_steps
from .own_wording import check_labels, check_precision, check_statement, check_words
from .written_questions import written_cause, written_checks

RESERVED_NAMES = ("student_id", "name", "score", "max_score", "status", "late_penalty")  # in grades.csv

# What the types alone cannot tell, each check with the key to blame.
Checks = Iterator[tuple[Location, Callable[[], object]]]


def read_assignment(
    path: Path, released: Assignment | None = None, course: Style | None = None
) -> Assignment:
    """Items that are `released` already are not checked again, since their code may have changed since."""
    return parse_assignment(assignment_text(path), path, released, course)


def _course_style(path: Path) -> Style:
    """The style of the course.toml that lists the assignment, beside it or one folder up."""
    for file in (folder / "course.toml" for folder in path.resolve().parents[:2]):
        if file.is_file() and file != path.resolve() and path.name in toml_text(file, code_page="cp1252"):
            course = read_course_file(file)
            if any(
                (course.folder / (each.assignment or "")).resolve() == path.resolve()
                for each in course.release
            ):
                return course.style
    return Style()


def assignment_text(path: Path) -> str:
    return toml_text(path, code_page=_code_page)


def parse_assignment(
    text: str, path: Path, released: Assignment | None = None, course: Style | None = None
) -> Assignment:
    """A released assignment keeps the style that its course had then."""
    table = parse_toml(text, path)

    def refused(location: Location, cause: str) -> InputError:
        return InputError(cause, path, place_of(text, location))

    try:
        for key in table.keys() & KEPT_AS_RELEASED:
            raise refused((key,), unknown("key", key, Assignment.model_fields.keys() - KEPT_AS_RELEASED))
        assignment = Assignment.model_validate({"title": path.stem} | table).composed()
    except ValidationError as error:
        first = first_problem(error)
        raise refused(first["loc"], _cause(first)) from None
    style = released.course_style if released else course.style if course else _course_style(path)
    assignment = assignment.model_copy(update={"course_style": style, "show": _showing(assignment)})

    are_released = released is not None and all(
        getattr(assignment, name) == getattr(released, name) for name in ("exercise", "conventions", "style")
    )
    item_checks = () if are_released else _item_checks(assignment, path.parent)
    for location, check in chain(item_checks, _checks(assignment, path.parent)):
        try:
            check()
        except InputError as error:
            raise error if error.file else error.within(path, place_of(text, location)) from None
    return assignment


def _showing(assignment: Assignment) -> Showing:
    """A written question is the same for all, so its solution would help anyone who has an extension."""
    if assignment.written and "solutions" not in assignment.show.model_fields_set:
        return assignment.show.model_copy(update={"solutions": "published"})
    return assignment.show


def _code_page(data: bytes) -> str:
    stated = re.search(rb"(?m)^[ \t]*language[ \t]*=[ \t]*.(\w+)", data)
    code = stated[1].decode() if stated else "en"
    return language_for(code if code in LANGUAGES else "en").code_page


def _item_checks(assignment: Assignment, course: Path) -> Checks:
    library, taken, declared = Library(course), set(), set()
    for position, item in enumerate(assignment.exercise):
        at = ("exercise", position)
        if item.sets_exercise:
            yield (*at, "id"), partial(library.find, item.id)
        yield (*at, "name"), partial(_require_none, _name_problem(item.name, taken))
        yield (*at, "pool"), partial(_require_none, _pool_problem(assignment, item))
        written = written_checks(item, cache(partial(assignment.draw_key, item, library, 0)))
        written = (((*at, *key), check) for key, check in written)
        if not item.sets_exercise:
            yield from written
            continue
        exercise = library.find(item.id)
        declared |= set(exercise.declared)
        yield ("conventions",), partial(_check_params, assignment, Item(id=item.id), exercise)
        yield (*at, "params"), partial(_check_params, assignment, item, exercise)
        settings = assignment.settings(item, exercise)
        yield (*at, "sizes"), partial(check_sizes, exercise, settings)
        if item.params or item.sizes:
            yield (*at, "params" if item.params else "sizes"), partial(draw_variant, exercise, 0, settings)
        yield (*at, "steps"), partial(check_steps, exercise, settings, item.steps or [])
        yield (
            (*at, "multiple_choice"),
            partial(check_steps, exercise, settings, item.multiple_choice, numeric=True),
        )
        if item.answer == "code":
            yield (*at, "answer"), partial(_check_program, assignment, item, library)
        yield from written
        yield from _style_checks(assignment, at, item, library)
    for name in assignment.conventions.keys() - declared:
        # A course keeps one table of conventions, whichever exercises a week sets.
        known = {each for exercise in library.everything().values() for each in exercise.declared}
        yield (
            ("conventions",),
            partial(_require_none, None if name in known else unknown("convention", name, known)),
        )


def _style_checks(assignment: Assignment, at: Location, item: Item, library: Library) -> Checks:
    original, own = library.find(item.id), assignment.exercise_of(item, library)
    settings = assignment.settings(item, original)
    yield (*at, "weights"), partial(check_steps, original, settings, list(item.weights))
    yield (*at, "labels"), partial(check_steps, original, settings, list(item.labels))
    yield (*at, "labels"), partial(check_labels, original, own, settings)
    yield (*at, "statement"), partial(check_statement, original, own, settings)
    yield (*at, "precision"), partial(check_precision, own, settings)
    changed = next((key for key in ("symbols", "terms", "statement", "labels") if getattr(item, key)), "id")
    yield (*at, changed), partial(check_words, own, item, settings, language_for(assignment.language))


def _checks(assignment: Assignment, course: Path) -> Checks:
    for pool, count in assignment.pools.items():
        size = sum(item.pool == pool for item in assignment.exercise)
        problem = f"the pool '{pool}' has {size} items, so {count} cannot be picked" if size < count else None
        yield ("pools",), partial(_require_none, problem)
    yield ("timezone",), lambda: assignment.zone
    yield ("due",), lambda: assignment.deadline
    yield ("opens",), lambda: assignment.opening
    if (opening := assignment.opening) and (deadline := assignment.deadline) and opening >= deadline:
        yield ("opens",), partial(_require_none, "opens must be before due")
    if assignment.late != LateRules() and not assignment.due:
        yield (
            ("late",),
            partial(_require_none, 'rules for late work need a deadline, such as due = "2027-03-01 23:59"'),
        )
    if assignment.template:
        yield ("template",), partial(_check_template, course / assignment.template)


def _check_program(assignment: Assignment, item: Item, library: Library) -> None:
    if item.multiple_choice:
        raise InputError("a program returns values, so no step of it can be multiple choice")
    if any(each.name == PROGRAM for each in item.written):
        raise InputError(
            f"'{PROGRAM}' names the program in an answer file; give the written step another name"
        )
    name = file_names(item.name)[0]
    if sum(name in file_names(each) for each in assignment.programs) > 1:
        raise InputError(f"two items would have the file {name}; give one another name")
    example = assignment.draw_key(item, library, 0)
    require_variety(example.computed or example, assignment.settings(item, example.exercise))


def _check_template(path: Path) -> None:
    try:
        read_bytes(path).decode()
    except UnicodeDecodeError:
        raise InputError("a template must be saved in UTF-8", path) from None


def _check_params(assignment: Assignment, item: Item, exercise: Exercise) -> None:
    check_params(exercise, assignment.settings(item, exercise))


def _require_none(problem: str | None) -> None:
    if problem:
        raise InputError(problem)


def _pool_problem(assignment: Assignment, item: Item) -> str | None:
    if item.pool is None:
        return None
    if item.pool not in assignment.pools:
        return f"{unknown('pool', item.pool, assignment.pools)} List each under [pools], as {item.pool} = 1"
    if any(other.pool == item.pool and other.points != item.points for other in assignment.exercise):
        return f"the items of the pool '{item.pool}' must have equal points, or students' totals would differ"
    return None


def _name_problem(name: str, taken: set[str]) -> str | None:
    folded = re.sub(r"[ _\-]+", "_", name.casefold())
    if not re.fullmatch(r"\w[\w .\-]{0,59}(?<! )", name) or re.fullmatch(r"[\d .\-]+", name):
        return (
            f"the name '{name}' must hold a letter, and only letters, digits, spaces and . _ - (60 at most)"
        )
    if folded in RESERVED_NAMES:
        return f"the name '{name}' is a column of grades.csv; choose another"
    if folded in taken:
        return f"'{name}' appears twice; give each its own name, such as name = \"{name}-2\""
    taken.add(folded)
    return None


def _cause(error: Any) -> str:
    if error["loc"] == ("exercise",) and error["type"] != "too_long":
        return 'list each exercise under its own [[exercise]] line, with id = "…"'
    return written_cause(error) or cause_of(error, Assignment)
