"""Whose a file is. Who uploaded it and whom it names must agree."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from ..people.lookup import People, folded, only
from ..people.roster import Student
from ..store.entries import Source
from .timetable import Timetable

_MOODLE = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"(?:^|/)([^/_\sA-Z]*)(?:_LATE|_late)?_(\d+)_(?:\d+_[^/]|(?:text|link)\.html$)")
_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
SHORTEST_ID_WITHIN_A_NAME = 4
OUTSIDER = "whom the worksheet shows not to be in the release"


@dataclass(frozen=True)
class Account:
    """The uploader, as an LMS names them in its zip."""

    lms: Source
    name: str
    number: str


def account_in(name: str) -> Account | None:
    if moodle := _MOODLE.search(name):
        return Account("moodle", moodle[1], moodle[2])
    canvas = _CANVAS.search(name)
    return canvas and Account("canvas", canvas[1], canvas[2])


@dataclass(frozen=True)
class Match:
    student: Student | None
    problem: str | None = None
    is_unconfirmed: bool = False  # only the file's own word says whose it is, though an LMS account sent it


def misnaming(named: str, uploader: str) -> str:
    return f"names the student '{named}' but was handed in as '{uploader}'"


def is_misnaming(problem: str | None) -> bool:
    return bool(re.match(misnaming(".*", ".*"), problem or ""))


class Matcher:
    def __init__(self, people: People, timetable: Timetable) -> None:
        self.people = people
        self.participants = timetable.participants

    def match(self, name: str, account: Account | None, claims: list[str]) -> Match:
        """`claims` are the values of the file's `student =` lines."""
        claimed = [self._claimed(claim) for claim in claims]
        named, claim = (claimed[0], claims[0][:250]) if claims else (None, "")
        uploaders = self._uploaders(name, account)
        if uploaders is None:
            assert account
            return Match(None, f"was uploaded by '{account.name}', {OUTSIDER}")
        uploader = only(uploaders)
        if len({each.id if each else text for each, text in zip(claimed, claims)}) > 1:
            return Match(uploader, "names more than one student")
        if uploader and claim and named is not uploader:
            near = "" if named else self.people.near_match(claim)
            return Match(uploader, misnaming(named.id if named else claim, uploader.id) + near)
        if uploader:
            return Match(uploader)
        if uploaders and named not in uploaders:
            return Match(
                None, f"could be from {' or '.join(each.id for each in uploaders[:5])}, who share a name"
            )
        if named:
            return Match(named, is_unconfirmed=account is not None)
        if claim:
            near = self.people.near_match(claim)
            return Match(None, f"names the student '{claim}', who is not in the release{near}")
        if student := None if account else self._id_within(name):
            return Match(student)
        return Match(
            None, "names no student" + self.people.near_match(name.rpartition("/")[2].partition(".")[0])
        )

    def _claimed(self, claim: str) -> Student | None:
        return self.people.find(claim) or self.people.find(claim.partition(" #")[0].strip().strip("\"'“”"))

    def _uploaders(self, name: str, account: Account | None) -> list[Student] | None:
        """Those whom the file's path could mean; None if it is known to mean an outsider."""
        if account is None:
            return self._in_path(name)
        if account.lms == "canvas":
            student = self.people.with_identifier("canvas_id", account.number)
            namesakes = [each for each in self.people.named(account.name) if not each.identifier("canvas_id")]
            return [student] if student else namesakes or self._in_path(name)
        if account.number in self.participants:
            student = self.participants[account.number]
            return student and [student]
        # A roster's participant numbers may be another assignment's, so they only choose among namesakes.
        namesakes = self.people.named(account.name)
        return [each for each in namesakes if each.identifier("participant") == account.number] or namesakes

    def _in_path(self, name: str) -> list[Student]:
        *folders, file = name.split("/")
        stems = [_COPY_NUMBER.sub("", part.rpartition(".")[0]) for part in (file, *folders)]
        parts = [part for part in (*reversed(folders), *stems, file) if part]
        for find in (lambda part: self.people.by_id.get(folded(part)), self.people.find):
            if student := next(filter(None, (find(unquote(part)) or find(part) for part in parts)), None):
                return [student]
        return next(filter(None, map(self.people.named, parts)), [])

    def _id_within(self, name: str) -> Student | None:
        words = {
            folded(word) for word in re.findall(r"[^\W_]+", name) if len(word) >= SHORTEST_ID_WITHIN_A_NAME
        }
        return only([self.people.by_id[word] for word in words if word in self.people.by_id])
