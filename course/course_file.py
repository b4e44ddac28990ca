"""The course file: a term's roster, staff and releases, and how they make the final grade."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import AfterValidator, Field, PrivateAttr, ValidationError, model_validator

from ..support.addresses import is_one_email
from ..support.errors import InputError, did_you_mean, similar, unknown
from ..support.phrases import listed, phrase
from ..support.settings import Location, SettingsTable, cause_of, first_problem, place_of
from ..support.text_files import parse_toml, toml_text
from .grade_scale import Scale
from .mail_settings import PASSWORD_VARIABLE, Mail
from .style import Style

MOST_RELEASES = 100
MOST_STAFF = 1_000
# On a scale that ends at 30 or below, a minimum under 20 is more likely a grade than a percentage.
SHORT_SCALE, LOW_MINIMUM = 30, 20

Missing: TypeAlias = Literal["zero", "excused"]
Positive: TypeAlias = Annotated[float, Field(gt=0, le=1_000_000, strict=False)]
Title: TypeAlias = Annotated[str, Field(min_length=1, max_length=200)]
# Some editors write an accent as a character of its own.
Name: TypeAlias = Annotated[str, AfterValidator(lambda name: unicodedata.normalize("NFC", name))]
Problem: TypeAlias = tuple[Location, str]


class Staff(SettingsTable):
    email: str
    name: str = ""
    role: Literal["instructor", "assistant"] = "assistant"
    groups: list[str] = []  # none means all


class Category(SettingsTable):
    weight: Annotated[float, Field(ge=0, le=1_000_000)]
    drop_lowest: Annotated[int, Field(ge=0)] = 0
    minimum: Annotated[float, Field(gt=0, le=100)] | None = None  # the percentage needed to pass


class Part(SettingsTable):
    """What a release and a table of outside marks have in common."""

    category: Name | None = None
    weight: Positive = 1.0
    missing: Missing | None = None  # in place of the course's
    excused: list[str] = []  # students for whom it does not count
    resit_of: Name | None = None  # a release's path, or the title of outside marks


class Listed(Part):
    path: str
    assignment: str | None = None
    on_paper: bool | None = None  # by default, `listed_exams` guesses

    @model_validator(mode="before")
    @classmethod
    def _named_after_assignment(cls, table: Any) -> Any:
        if isinstance(table, dict) and isinstance(table.get("assignment"), str):
            return {"path": PurePath(table["assignment"]).stem} | table
        return table


class Outside(Part):
    title: Title
    table: str
    out_of: Positive
    column: Title | None = None


class CourseFile(Style):
    """Its paths start from its `folder`."""

    title: Title = "Term"
    language: Literal["en", "el", "pl"] | None = None  # by default, that of its first release
    roster: str | None = None
    missing: Missing | None = None
    out_of: Positive = 100.0
    category: dict[Name, Category] = {}
    scale: Scale | None = None
    release: Annotated[list[Listed], Field(max_length=MOST_RELEASES)] = []
    outside: Annotated[list[Outside], Field(max_length=MOST_RELEASES)] = []
    staff: Annotated[list[Staff], Field(max_length=MOST_STAFF)] = []
    mail: Mail | None = None

    _path: Path = PrivateAttr(Path("course.toml"))
    _text: str = PrivateAttr("")

    @property
    def path(self) -> Path:
        return self._path

    @property
    def text(self) -> str:
        return self._text

    @property
    def folder(self) -> Path:
        return self._path.parent

    @property
    def is_running_total(self) -> bool:
        """It only adds up releases that were made on their own, and gives no final grade."""
        is_made_here = self.roster or any(each.assignment for each in self.release)
        return not (is_made_here or self.category or self.scale or self.outside)

    def parts(self) -> list[tuple[Location, Listed | Outside]]:
        releases = [(("release", at), each) for at, each in enumerate(self.release)]
        return [*releases, *((("outside", at), each) for at, each in enumerate(self.outside))]

    def resits(self) -> dict[int, int]:
        """For each resit, the part that it repeats. Both are positions among the `parts()`."""
        positions = _positions_by_name(self)
        return {at: positions[part.resit_of] for at, (_, part) in enumerate(self.parts()) if part.resit_of}

    def refusal(self, location: Location, cause: str) -> InputError:
        """An error on the line of a key, such as ("release", 0, "assignment")."""
        return InputError(cause, self._path, place_of(self._text, location))

    def check_for_grades(self) -> None:
        """Checks the settings that only final grades need. A term may begin without them."""
        if problem := next(_grade_problems(self), None):
            raise self.refusal(*problem)


def private_folder(file: CourseFile) -> Path:
    return file.path.with_suffix(".private")


def read_course_file(path: Path) -> CourseFile:
    """Opens none of the files that it lists."""
    return parse_course_file(toml_text(path), path)


def parse_course_file(text: str, path: Path) -> CourseFile:
    table = parse_toml(text, path)
    if "exercise" in table:
        raise InputError(phrase("is an assignment, not a course file"), path, place_of(text, ("exercise",)))
    try:
        course = CourseFile.model_validate(table)
    except ValidationError as error:
        first = first_problem(error)
        raise InputError(_cause(first), path, place_of(text, first["loc"])) from None
    course._path, course._text = path, text
    for check in _CHECKS:
        if problem := next(check(course), None):
            raise course.refusal(*problem)
    return course


def _cause(problem: Any) -> str:
    key, is_whole = problem["loc"][0], len(problem["loc"]) <= 2
    if "password" in str(problem["loc"][-1]).lower():
        return phrase(
            "a password does not belong in this file; delete it, and set @password in its place",
            password=PASSWORD_VARIABLE,
        )
    if problem["loc"] == ("mail",):  # the value may hold a password, so it is not shown
        return phrase("write the mail server's keys under one [mail] line")
    if is_whole and problem["type"] in ("list_type", "model_type", "dict_type"):
        if key == "category":
            return phrase(
                "give each category its own line, such as [category.homework], with its weight below"
            )
        if key == "scale" and len(problem["loc"]) == 1:
            return phrase("write the scale's keys under one [scale] line")
        if key in ("release", "outside", "staff"):
            return phrase("list each under its own [[@key]] line, with two pairs of brackets", key=key)
    if "excused" in problem["loc"] and problem["type"] in ("list_type", "string_type"):
        return phrase('put each id in quotes, within square brackets: excused = ["00417"]')
    if problem["type"] == "missing" and key == "release":
        return phrase('name its assignment file or its folder: assignment = "week1.toml" or path = "week1"')
    return cause_of(problem, CourseFile)


def _path_problems(course: CourseFile) -> Iterator[Problem]:
    named: list[tuple[Location, str | None]] = [(("roster",), course.roster)]
    named += [
        ((*at, key), getattr(part, key, None))
        for at, part in course.parts()
        for key in ("assignment", "path", "table")
    ]
    for location, name in named:
        if name is not None and re.search(r"[\x00-\x1f]", name):
            yield (
                location,
                phrase("@name is not a file's name; write / between folders", name=f"{name!r:.60}"),
            )
        if name == "" and location[-1] != "path":
            yield location, phrase("'@key' is empty; name a file", key=location[-1])


def _release_problems(course: CourseFile) -> Iterator[Problem]:
    folders = [(course.folder / each.path).resolve() for each in course.release]
    for at, (release, folder) in enumerate(zip(course.release, folders)):
        location = ("release", at, "path")
        if folder in folders[:at]:
            yield location, phrase("lists '@path' twice", path=release.path)
        if release.assignment and course.folder.resolve().is_relative_to(folder):
            yield location, phrase("a release needs a folder of its own, which does not hold the course file")
        for other, around in zip(course.release, folders):
            # Only making a release harms one inside it.
            if around in folder.parents and not course.is_running_total:
                yield (
                    location,
                    phrase(
                        "'@path' is inside '@other'; give each a folder of its own",
                        path=release.path,
                        other=other.path,
                    ),
                )


def _category_problems(course: CourseFile) -> Iterator[Problem]:
    for at, part in course.parts():
        if part.category is not None and part.category not in course.category:
            cause = unknown("category", part.category, course.category)
            yield (
                (*at, "category"),
                cause + " " + phrase("Define each as [category.NAME], with its weight."),
            )


def _positions_by_name(course: CourseFile) -> dict[str, int]:
    names = [each.path for each in course.release] + [each.title for each in course.outside]
    return {unicodedata.normalize("NFC", name): at for at, name in enumerate(names)}


def _resit_problems(course: CourseFile) -> Iterator[Problem]:
    parts = course.parts()
    firsts = [name for name, at in _positions_by_name(course).items() if parts[at][1].resit_of is None]
    for at, part in parts:
        if part.resit_of is None:
            continue
        if part.resit_of not in firsts:
            cause = phrase("resit_of = '@name' is not the path of a first exam", name=part.resit_of[:100])
            meant = similar(part.resit_of, firsts)
            choices = phrase("; choose from @names.", names=listed(firsts, len(firsts))) if firsts else ""
            yield (*at, "resit_of"), cause + (did_you_mean(meant) if meant else choices)
        for key in sorted(part.model_fields_set & {"category", "weight", "missing"}):
            yield (*at, key), phrase("a resit counts in place of the first sitting; delete its @key", key=key)


def _scale_problems(course: CourseFile) -> Iterator[Problem]:
    if course.scale:
        yield from ((("scale", key), cause) for key, cause in course.scale.problems())
        if "out_of" in course.model_fields_set:
            yield ("out_of",), phrase("the [scale] sets the highest grade; delete this out_of")


def _minimum_problems(course: CourseFile) -> Iterator[Problem]:
    top = course.scale.highest if course.scale else 0
    grades = min(top, LOW_MINIMUM) if not isinstance(top, str) and top <= SHORT_SCALE else 0
    for name, category in course.category.items():
        if category.minimum and (category.minimum <= 1 or category.minimum < grades):
            yield (
                ("category", name, "minimum"),
                phrase("a minimum is a percentage; write 50 for half of the marks"),
            )


def _grade_problems(course: CourseFile) -> Iterator[Problem]:
    parts = course.parts()
    if not parts:
        yield ("release",), phrase('list each release under its own [[release]] line, with assignment = "…"')
    for at, part in parts:
        if part.resit_of:
            continue
        if not (part.missing or course.missing):
            yield at, phrase('say what missing work counts as: missing = "zero" or missing = "excused"')
        if course.category and part.category is None:
            yield at, phrase("needs a category. Work that does not count can have one with weight = 0")
    for name, category in course.category.items():
        if all(part.category != name for _at, part in parts):
            yield (
                ("category", name),
                phrase("nothing is in the category '@name'; list its work, or delete it", name=name),
            )
        if category.minimum and not course.scale:
            yield (
                ("category", name, "minimum"),
                phrase("a minimum needs a [scale], which says what a fail is"),
            )
    if course.category and not any(each.weight for each in course.category.values()):
        yield ("category",), phrase("every category has the weight 0")


def _staff_problems(course: CourseFile) -> Iterator[Problem]:
    first: dict[str, int] = {}
    for at, member in enumerate(course.staff):
        location = ("staff", at, "email")
        if not is_one_email(member.email):
            yield location, phrase("@email is not one email address", email=f"{member.email!r:.60}")
        if (other := first.setdefault(member.email.casefold(), at)) != at:
            yield (
                location,
                phrase(
                    "staff @n has the email '@email' too; each needs their own",
                    n=other + 1,
                    email=member.email,
                ),
            )


def _mail_problems(course: CourseFile) -> Iterator[Problem]:
    if course.mail:
        yield from ((("mail", key), cause) for key, cause in course.mail.problems())


_CHECKS = (
    _path_problems,
    _release_problems,
    _category_problems,
    _resit_problems,
    _scale_problems,
    _minimum_problems,
    _staff_problems,
    _mail_problems,
)
