"""Whose paper it is. A student number that leaves any doubt is left to a person."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ...course.people.lookup import People, id_and_name, only
from ...course.people.roster import Student
from ...course.releases.record import Record
from ...course.store.events import Kind
from ...course.store.papers import Match, PageState, Paper, PaperHead, paper_label
from ...generator.documents.layout import STUDENT_NUMBER
from ...support.errors import InputError
from ...support.phrases import phrase
from .boxes import BoxState, boxes_of
from .held_overrides import hold_overrides, return_overrides
from .papers import changing_papers, hand_in, note_unclaimed, paper_named, take_back

_BY_MACHINE = (Match.OPEN, Match.READ, Match.UNUSED)


def read_number(record: Record, paper: Paper) -> Paper:
    """Updates the student number from the paper's pages. A confirmed match is undone if it has changed."""
    boxes = [
        reading
        for page in record.scanned_pages.read(paper=paper.id, state=PageState.USED)
        for name, reading in page.readings.items()
        if name.startswith(f"/{STUDENT_NUMBER}/")
    ]
    number = "".join(text or ("?" if doubt else " ") for text, doubt in boxes).strip()
    if boxes and paper.match is Match.CONFIRMED and paper.number not in ("", number):
        paper = _unmatch(record, paper, Match.UNDONE)
    is_sure = number.isdigit() and all(len(text) < 2 and not doubt for text, doubt in boxes)
    return replace(paper, number=number if boxes else paper.number, is_number_sure=is_sure)


def number_of(student: Student) -> str:
    """The digits of their student number, or of their id if they have no number."""
    return "".join(filter(str.isdigit, student.identifier("number") or student.id))


def _slips(number: str) -> set[str]:
    """Two numbers share one of these if one digit is changed, added or lost, or two are swapped."""
    return {number, *(number[:at] + number[at + 1 :] for at in range(len(number)))}


def _is_one_slip(one: str, other: str) -> bool:
    """Numbers that `_slips` joins may also differ by a digit that has moved far, which takes two slips."""
    if len(one) != len(other):
        return True
    places = [at for at, (mine, theirs) in enumerate(zip(one, other)) if mine != theirs]
    return len(places) < 2 or (len(places) == 2 and sorted(one) == sorted(other))


def near_students(number: str, students: Iterable[Student]) -> list[Student]:
    """Returns the students who may have written this number. An exact match comes first."""
    slips, bare = _slips(number), number.lstrip("0")
    near = [
        each
        for each in students
        if (theirs := number_of(each))
        and (theirs.lstrip("0") == bare or not slips.isdisjoint(_slips(theirs)))
    ]
    return sorted(near, key=lambda each: number_of(each) != number) if number else []


def match_papers(record: Record, students: Sequence[Student]) -> None:
    """Matches the anonymous papers that leave no doubt, and takes back such a match once there is some."""
    with changing_papers(record):
        heads = [each for each in record.paper_heads.read() if each.match is not Match.SET_ASIDE]
        numbers = Counter(each.number for each in heads if each.match in (*_BY_MACHINE, Match.UNDONE))
        taken = {each.student_id for each in heads if each.match not in _BY_MACHINE}
        present = {"", *(each.id for each in students)}  # a student who has left keeps their paper
        for head in heads:
            if not (head.match in _BY_MACHINE and head.is_settled and head.student_id in present):
                continue
            near = near_students(head.number, students) if head.is_number_sure else []
            near = [each for each in near if _is_one_slip(number_of(each), head.number)]
            owner = only(near) if numbers[head.number] == 1 else None
            if owner and number_of(owner) == head.number and owner.id not in taken:
                if head.student_id != owner.id:
                    _match(
                        record, _unmatch(record, paper_named(record, head.id), Match.OPEN), owner, Match.READ
                    )
            elif (match := Match.UNUSED if _is_unused(record, head) else Match.OPEN) is not head.match:
                _unmatch(record, paper_named(record, head.id), match)
        note_unclaimed(record)


def _is_unused(record: Record, head: PaperHead) -> bool:
    boxes = () if head.number else boxes_of(paper_named(record, head.id))
    return bool(boxes) and all(
        each.state in (BoxState.BLANK, BoxState.WRITTEN) and not each.text for each in boxes
    )


def _match(record: Record, paper: Paper, student: Student, match: Match) -> Paper:
    sheet = record.release.sheet_number(student.id) if paper.copy else paper.sheet
    paper = replace(paper, student_id=student.id, sheet=sheet, match=match)
    record.papers.save([paper])
    hand_in(record, paper)
    record.log([record.event(Kind.PAPER_MATCHED, student.id, receipt=paper.id)])
    return_overrides(record, paper)
    record.course.revise()
    return paper


def _unmatch(record: Record, paper: Paper, match: Match) -> Paper:
    if paper.student_id:
        take_back(record, paper)
        if paper.copy:
            hold_overrides(record, paper)
        record.log([record.event(Kind.MATCH_UNDONE, paper.student_id, receipt=paper.id)])
        record.course.revise()
    paper = replace(paper, student_id="", match=match)
    record.papers.save([paper])
    return paper


def _others(record: Record, paper: Paper, student_id: str, sheet: int) -> list[Paper]:
    return [each for each in record.papers.read(student_id=student_id, sheet=sheet) if each.id != paper.id]


def make_way(record: Record, named: Paper) -> None:
    """A student's named copy has come, so any anonymous paper stops being theirs."""
    for other in _others(record, named, named.student_id, named.sheet):
        _unmatch(record, other, Match.UNDONE)


def find_student(students: Sequence[Student], text: str) -> Student:
    """Finds a student by their student number, id, email, login or whole name."""
    people, text = People(list(students)), text.strip()
    by_number = only([each for each in students if text and number_of(each) == text])
    by_id = people.find(text)
    if by_id and by_number and by_id is not by_number:
        raise InputError(
            phrase(
                "'@text' is the id of @one and the student number of @other; give the name or the email",
                text=text,
                one=id_and_name(by_id),
                other=id_and_name(by_number),
            )
        )
    bare = text.lstrip("0")
    unpadded = only([each for each in students if bare and number_of(each).lstrip("0") == bare])
    return by_id or by_number or unpadded or only(people.named(text)) or people.require(text)


def match_paper(record: Record, id: str, student: Student) -> Paper:
    """Gives the paper to the student. One that only the machine matched to them goes back to review."""
    with changing_papers(record):
        paper = paper_named(record, id)
        if not paper.copy and student.id != paper.variant:
            raise InputError(phrase("this is the named copy of @id", id=paper.variant))
        sheet = record.release.sheet_number(student.id) if paper.copy else paper.sheet
        for other in _others(record, paper, student.id, sheet):
            if other.match is not Match.READ:
                raise InputError(
                    phrase(
                        "@who has the paper @paper already; if that one is not theirs, first undo its match"
                        " or set it aside",
                        who=id_and_name(student),
                        paper=paper_label(other),
                    )
                )
            _unmatch(record, other, Match.UNDONE)
        if paper.student_id != student.id:
            paper = _unmatch(record, paper, Match.UNDONE)
        paper = _match(record, paper, student, Match.CONFIRMED if paper.copy else Match.PRINTED)
        note_unclaimed(record)
        return paper


def undo_match(record: Record, id: str) -> None:
    """An anonymous paper goes back to review, with all that was read on it."""
    with changing_papers(record):
        if not (paper := paper_named(record, id)).copy:
            raise InputError(phrase("a named copy can only be its student's, or be set aside"))
        _unmatch(record, paper, Match.UNDONE)
        note_unclaimed(record)


def set_paper_aside(record: Record, id: str) -> None:
    """It is kept, and counts for nobody until it is matched again."""
    with changing_papers(record):
        paper = paper_named(record, id)
        _unmatch(record, paper, Match.SET_ASIDE)
        record.log([record.event(Kind.PAPER_SET_ASIDE, paper.student_id, receipt=id)])
        note_unclaimed(record)
