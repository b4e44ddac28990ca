"""A term's gradebook: the weighted mean of several releases."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from pydantic import Field, ValidationError

from ...engine.arithmetic import Fraction
from ...support.errors import InputError, unknown
from ...support.settings import SettingsTable, first_problem
from ...support.text_files import read_toml
from ..marks.results import Results
from ..people.lookup import People
from ..people.roster import Student
from .gradebook import Entry, Gradebook, caveats, note_on

MOST_RELEASES = 100

Missing: TypeAlias = Literal["zero", "excused"]
Positive: TypeAlias = Annotated[float, Field(gt=0, le=1_000_000, strict=False)]


class Part(SettingsTable):
    path: str
    weight: Positive = 1.0
    missing: Missing | None = None  # in place of the term's
    excused: list[str] = []  # students for whom this release does not count


class Term(SettingsTable):
    title: Annotated[str, Field(min_length=1, max_length=200)] = "Term"
    missing: Missing | None = None
    out_of: Positive = 100.0
    release: Annotated[list[Part], Field(min_length=1, max_length=MOST_RELEASES)]


def _read_term(path: Path) -> Term:
    try:
        return Term.model_validate(read_toml(path)[0])
    except ValidationError as error:
        first = first_problem(error)
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        keys = (Term if len(first["loc"]) == 1 else Part).model_fields
        is_unknown = first["type"] == "extra_forbidden"
        cause = unknown("key", str(first["loc"][-1]), keys) if is_unknown else first["msg"].lower()
        raise InputError(cause, path, place) from None


def term_gradebook(path: Path, results_of: Callable[[Path], Results]) -> Gradebook:
    term = _read_term(path)
    folders = [(path.parent / part.path).resolve() for part in term.release]
    for number, (part, folder) in enumerate(zip(term.release, folders), start=1):
        if not (part.missing or term.missing):
            raise InputError('say what missing work counts as: missing = "zero" or missing = "excused"', path)
        if folder in folders[: number - 1]:
            raise InputError(f"lists '{part.path}' twice", path, f"release {number}")
    graded = [results_of(path.parent / part.path) for part in term.release]
    try:
        return combine(term, graded)
    except InputError as error:
        raise error.within(path) from None


def combine(term: Term, graded: list[Results]) -> Gradebook:
    students = _everyone(graded)
    if len({results.trial for results in graded}) > 1:
        trial = next(part.path for part, results in zip(term.release, graded) if results.trial)
        raise InputError(f"'{trial}' has only synthetic answers, and others have real work")
    shares = [_shares(term, part, results, students) for part, results in zip(term.release, graded)]
    weights = [Fraction(str(part.weight)) for part in term.release]
    out_of, entries, in_error, all_excused = Fraction(str(term.out_of)), [], [], []
    for student in students.values():
        own = [each[student.id] for each in shares]
        counted = [(weight, share) for weight, share in zip(weights, own) if not isinstance(share, str)]
        score = None
        if "error" in own:
            in_error.append(student.id)
        elif not counted:
            all_excused.append(student.id)
        else:
            score = out_of * sum(weight * share for weight, share in counted) / sum(w for w, _ in counted)
        entries.append(Entry(student, score, [each if isinstance(each, str) else 100 * each for each in own]))
    notes = [note for results in graded for note in caveats(results)]
    notes += note_on("No total, as some work is in error", in_error)
    notes += note_on("No total, as all work is excused", all_excused)
    for part, results in zip(term.release, graded):
        absent = sorted(students.keys() - {each.id for each in results.roster} - set(part.excused))
        notes += note_on(f"Not in '{part.path}', which counts as missing", absent)
    columns = [
        f"{results.release.assignment.title} (%, weight {part.weight:g})"
        for part, results in zip(term.release, graded)
    ]
    return Gradebook(term.title, out_of, columns, entries, graded[0].release.language.code_page, notes)


def _everyone(graded: list[Results]) -> dict[str, Student]:
    """With their details from the last release. One person under two ids would lose half their marks."""
    students: dict[str, Student] = {}
    seen: dict[str, tuple[str, set[int]]] = {}
    releases_of: dict[str, set[int]] = {}
    for at, results in enumerate(graded):
        for student in results.roster:
            students[student.id] = student
            releases_of.setdefault(student.id, set()).add(at)
    for results in graded:
        for student in results.roster:
            for alias in filter(None, (student.id.lstrip("0"), student.email)):
                other, its_releases = seen.setdefault(alias.casefold(), (student.id, releases_of[student.id]))
                if not its_releases & releases_of[student.id]:
                    raise InputError(
                        f"'{other}' in one release and '{student.id}' in another seem one student"
                    )
    return students


def _shares(
    term: Term, part: Part, results: Results, students: dict[str, Student]
) -> dict[str, Fraction | str]:
    """Per student, their share of the release's marks, or `excused`, or `error`."""
    if not results.count("graded"):
        raise InputError(f"nobody has been graded in '{part.path}'; grade it or leave it out")
    if stranger := next((each for each in part.excused if each not in students), None):
        raise InputError(People([*students.values()]).unknown(stranger), place=f"excused from '{part.path}'")
    absent = Fraction(0) if (part.missing or term.missing) == "zero" else "excused"
    shares: dict[str, Fraction | str] = dict.fromkeys(students, absent)
    for each in results.students:
        if each.status != "missing":
            shares[each.id] = "error" if each.score is None else each.score / results.max_score
    return shares | dict.fromkeys(part.excused, "excused")
