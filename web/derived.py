"""What is worked out from a served release once, and dropped when the release changes."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..course.people.roster import Student
from ..course.releases.record import Record
from .site import Served

Derived = TypeVar("Derived")

_made: WeakKeyDictionary[Served, dict[object, Any]] = WeakKeyDictionary()


def derived(served: Served, make: Callable[[Record, Iterable[Student]], Derived]) -> Derived:
    made = _made.setdefault(served, {})
    if make not in made:
        made[make] = make(served.record, served.students.values())
    return made[make]
