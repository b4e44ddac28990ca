"""Finding a student by whatever a file name or a table calls them. A doubtful match is no match."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ...support.errors import InputError
from ...support.phrases import listed, phrase
from ...support.tables import Row
from .roster import IDENTIFIERS, Identifier, Student, folded, row_name, unpadded

Index = dict[str, list[Student]]

MOST_NAME_PARTS = 8
SIMILAR = 0.8  # stricter than for other names, as a class has many that look alike


def is_among(student: Student, names: Iterable[str]) -> bool:
    """Whether a list of ids, emails or logins names the student."""
    return any(map(People([student]).find, map(str.strip, names)))


def id_and_name(student: Student) -> str:
    """So that the instructor sees at once if an id was mistyped."""
    return f"{student.id} ({student.name})" if student.name else student.id


def name_parts(name: str) -> list[str]:
    """Without accents or punctuation, which an LMS drops from file names."""
    bare = "".join(each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each))
    return re.findall(r"[^\W_]+", bare.casefold().replace("ł", "l"))


def _name_forms(student: Student) -> list[str]:
    """Run together, with the surname first or last."""
    parts = name_parts(student.name)
    return ["".join(parts[at:] + parts[:at]) for at in range(min(len(parts), MOST_NAME_PARTS))]


def _is_near(typed: str, known: list[str]) -> bool:
    return bool(difflib.get_close_matches(typed, known, n=1, cutoff=SIMILAR))


class People:
    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self.by_id = {folded(student.id): student for student in students}
        self._by_kind: dict[Identifier, Index] = {}

    def _index(self, keys: Callable[[Student], Iterable[str | None]]) -> Index:
        index = defaultdict(list)
        for student in self.students:
            for key in {folded(key) for key in keys(student) if key}:
                index[key].append(student)
        return dict(index)

    @cached_property
    def _by_name(self) -> Index:
        return self._index(_name_forms)

    @cached_property
    def _by_unpadded_id(self) -> Index:
        return self._index(lambda student: [unpadded(student.id)])

    def with_identifier(self, kind: Identifier, value: str) -> Student | None:
        if kind not in self._by_kind:
            self._by_kind[kind] = self._index(lambda student: [student.identifier(kind)])
        return only(self._by_kind[kind].get(folded(value), []))

    def find(self, text: str) -> Student | None:
        """By id, else by email or login."""
        return (
            self.by_id.get(folded(text))
            or self.with_identifier("email", text)
            or self.with_identifier("login", text)
        )

    def named(self, name: str) -> list[Student]:
        return self._by_name.get("".join(name_parts(name)), [])

    def near_match(self, text: str) -> str:
        """A clause for a message, where a spreadsheet may have dropped leading zeros."""
        near = only(self._by_unpadded_id.get(unpadded(text), []))
        return phrase("; '@id' is a near match", id=near.id) if near else ""

    def require(self, text: str) -> Student:
        if student := self.find(text.strip()):
            return student
        raise InputError(self.unknown(text))

    def unknown(self, text: str) -> str:
        """The cause to report for text that is nobody's id."""
        cause = phrase("unknown student '@text'", text=text[:100])
        if near := self.near_match(text):
            return cause + near
        meant = [id_and_name(each) for each in self._resembling(text[:100].strip())]
        if not meant:
            return cause + phrase("; no id or name in the release is like it")
        if len(meant) > 1:
            return cause + phrase("; did you mean one of @names?", names=listed(meant))
        return cause + phrase("; did you mean @name?", name=meant[0])

    def _resembling(self, text: str) -> list[Student]:
        """The students whose name has these words, or nearly.

        Else the only one with a similar id or email.
        """
        if not (typed := name_parts(text)):
            return []
        names = [(each, name_parts(each.name)) for each in self.students]
        if exact := self.named(text) or [each for each, parts in names if set(typed) <= set(parts)]:
            return exact
        if misspelt := [each for each, parts in names if all(_is_near(part, parts) for part in typed)]:
            return misspelt
        close = [
            each
            for each in self.students
            if _is_near(folded(text), [folded(each.id), folded(each.email or "")])
        ]
        return close if len(close) == 1 else []

    def require_each(self, texts: Iterable[str]) -> list[Student]:
        named = [texts] if isinstance(texts, str) else texts  # or "12" would mean the students 1 and 2
        return list({student.id: student for student in map(self.require, named)}.values())

    def in_row(self, row: Row) -> Student | None:
        """The student whom a row names.

        A name alone counts only if the roster cannot compare the row's ids.
        """
        given = identifiers_in(row)
        found: dict[Identifier, Student | None] = {
            kind: self._identified(kind, value) for kind, value in given.items()
        }
        name = row_name(row)
        named = [by_id] if (by_id := self.by_id.get(folded(row["name"]))) else self.named(name)
        first, student = next(((given[kind], each) for kind, each in found.items() if each), ("", None))
        if not student:
            student = only(named)
            return None if not student or any(map(student.identifier, given)) else student
        others = [
            value
            for each, value in given.items()
            if found[each] is not student
            and (found[each] or (_differs(student.identifier(each), value) and _differs(student.id, value)))
        ]
        others += [name] if named and student not in named else []
        if others:
            raise InputError(
                phrase(
                    "'@first' and '@other' disagree: only the first is @student in the roster. Correct the"
                    " row, or the roster",
                    first=first,
                    other=others[0][:100],
                    student=id_and_name(student),
                )
            )
        return student

    def _identified(self, kind: Identifier, value: str) -> Student | None:
        if student := self.with_identifier(kind, value):
            return student
        # A column headed "ID" is the student's id, unless the roster has Canvas's own.
        student = self.find(value)
        return student if student and (kind != "canvas_id" or not student.identifier(kind)) else None

    def require_row(self, row: Row) -> Student:
        if student := self.in_row(row):
            return student
        identifier = next(iter(identifiers_in(row).values()), "")
        if not identifier and len(self.named(row_name(row))) > 1:
            raise InputError(phrase("several students are called '@name'; give the id", name=row_name(row)))
        if not identifier and not row_name(row):
            raise InputError(phrase("names no student; a column should be headed student_id, email or name"))
        return self.require(identifier or row_name(row))


def identifiers_in(row: Row) -> dict[Identifier, str]:
    """The row's identifiers. Moodle's participant number is left out, as each assignment has its own."""
    return {kind: row[kind] for kind in IDENTIFIERS if kind != "participant" and row[kind]}


def _differs(known: str | None, given: str) -> bool:
    return bool(known) and unpadded(known) != unpadded(given)


def only(students: list[Student]) -> Student | None:
    return students[0] if len(students) == 1 else None
