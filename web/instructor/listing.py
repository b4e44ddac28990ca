"""A long list, a page at a time, narrowed by the address's query."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

from ...course.people.lookup import name_parts
from ...course.people.roster import Student
from ..access import MADE_FOR

ROWS = 100

Row = TypeVar("Row")


@dataclass(frozen=True)
class Listing(Generic[Row]):
    rows: Sequence[Row]
    total: int
    number: int
    pages: int

    def address(self, number: int) -> str:
        query = {name: value for name, value in request.args.items() if name != MADE_FOR}
        return "?" + urlencode(query | {"page": number})


def listing(rows: Sequence[Row], size: int = ROWS) -> Listing[Row]:
    pages = max(1, math.ceil(len(rows) / size))
    number = min(max(1, request.args.get("page", 1, type=int)), pages)
    return Listing(rows[(number - 1) * size : number * size], len(rows), number, pages)


def matching_ids(students: Iterable[Student]) -> set[str]:
    """Returns the students whose id or name holds every word of the search. Accents are ignored."""
    words = name_parts(request.args.get("find", "")[:200])

    def fits(student: Student) -> bool:
        text = " ".join(name_parts(f"{student.id} {student.name}"))
        return all(word in text for word in words)

    return {each.id for each in students if not words or fits(each)}
