"""Keeping a paper's boxes and its submission in step with its pages and with what people have read."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from ...course.marks.cases import UNCLAIMED_WORK
from ...course.marks.step_marks import summary_of
from ...course.releases.record import Record
from ...course.releases.release import Release
from ...course.store.entries import Submission, digest_of, pack
from ...course.store.papers import ANYBODYS, UNMATCHED, Match, PageState, Paper, ScannedPage, paper_label
from ...course.submissions.intake import receipt_for
from ...support.errors import InputError
from ...support.phrases import phrase
from .acceptance import Judge
from .boxes import Box, BoxState, answers_of, boxes_of, by_step, step_text

NOBODYS = (Match.UNUSED, Match.SET_ASIDE)
COUNTING = (PageState.USED, PageState.DISPUTED)


def changing_papers(record: Record) -> AbstractContextManager[Connection]:
    """Changes to a release's papers take turns."""
    return record.course.transaction(f"papers of {record.release.id}")


def check_takes_papers(release: Release) -> None:
    """A paper counts before any other work, so it would take the place of the student's program."""
    if release.assignment.programs:
        raise InputError(
            phrase("sets a program, which no paper can hold; set programs in an assignment of their own"),
            release.folder,
        )


def paper_id(release: Release, variant: str, sheet: int, copy: int) -> str:
    return receipt_for(release, "paper", variant, str(sheet), str(copy))


def paper_named(record: Record, id: str) -> Paper:
    if paper := record.papers.first(id=id):
        return paper
    raise InputError(phrase("there is no such paper"))


def pages_of(record: Record, id: str) -> list[ScannedPage]:
    """Returns the paper's pages that count or are in dispute, in order."""
    pages = (each for each in record.scanned_pages.read(paper=id) if each.state in COUNTING)
    return sorted(pages, key=lambda each: (each.page, each.time, each.id))


def settle(record: Record, paper: Paper, judge: Judge, only: str | None = None) -> Paper:
    """Judges the paper's boxes again, or `only` those of one item. Call it while changing papers."""
    boxes = judge.boxes(paper, pages_of(record, paper.id), only if paper.is_settled else None)
    return save_boxes(record, paper, boxes)


def save_boxes(record: Record, paper: Paper, boxes: Sequence[Box]) -> Paper:
    to_review = Counter(each.item for each in boxes if each.state is BoxState.REVIEW)
    paper = replace(paper, boxes=list(map(list, boxes)), to_review=dict(to_review), is_settled=True)
    record.papers.save([paper])
    hand_in(record, paper)
    return paper


def hand_in(record: Record, paper: Paper) -> None:
    """A paper has no time, so it is never late. It counts before other work, unless staff accept that."""
    if not (paper.student_id and paper.boxes):
        return
    boxes = boxes_of(paper)
    answers = json.dumps(answers_of(boxes))
    digest, others = digest_of(paper.id + answers), record.submissions(paper.student_id)
    before = next((each for each in others if each.receipt == paper.id), None)
    if before and before.digest == digest:
        return
    work: dict[str, Any] = {
        "packed": pack(_transcript(boxes)),
        "digest": digest,
        "packed_answers": pack(answers),
    }
    if before:
        record.markings.remove(student_id=before.student_id, digest=before.digest)
        record.rewrite_submission(replace(before, **work))
        return
    is_chosen = any(each.is_accepted and each.sheet == paper.sheet for each in others)
    work |= {"sheet": paper.sheet, "origin": paper.variant if paper.copy else ""}
    record.add_submissions(
        [Submission(paper.id, paper.student_id, "paper", paper_label(paper), None, **work)]
    )
    if not is_chosen:
        record.accept(paper.student_id, paper.id)


def take_back(record: Record, paper: Paper) -> None:
    """Removes the paper's submission, and the step marks that were issued for it."""
    for each in record.submissions(paper.student_id):
        if each.receipt == paper.id:
            record.markings.remove(student_id=each.student_id, digest=each.digest)
            record.remove_submissions([each])


def _transcript(boxes: Sequence[Box]) -> str:
    lines: dict[str, list[str]] = {}
    for (item, step), some in by_step(boxes).items():
        remark = "  # pending" if any(each.waits for each in some) else ""
        lines.setdefault(item, [f"[{item}]"]).append(f"{step} = {step_text(some)}{remark}")
    return "".join(f"{line}\n" for some in lines.values() for line in some)


def note_unclaimed(record: Record) -> None:
    """While a page or a paper may be anybody's, no student is missing."""
    left = {each.id for each in record.course.students() if each.left}
    is_unclaimed = any(record.scanned_pages.first(state=each) for each in ANYBODYS) or any(
        each.match in UNMATCHED or not (each.is_settled or each.student_id in left or each.match in NOBODYS)
        for each in record.paper_heads.read()
    )
    if is_unclaimed != bool(record.setting(UNCLAIMED_WORK)):
        record.save_setting(UNCLAIMED_WORK, is_unclaimed)


def reopen_regraded(record: Record) -> None:
    """Sends to review the accepted boxes that would lose marks by other code, or by another key."""
    pending = {(each.student_id, each.digest): summary_of(each).pending for each in record.markings.read()}
    for work in record.submissions():
        steps = work.source == "paper" and pending.get((work.student_id, work.digest))
        if not steps or not (answers := work.answers):
            continue
        given = [answers[item][step] for item in steps for step in steps[item]]
        # A written answer is always pending in the stored step marks, but it is plain text and not a dict.
        if any(isinstance(each, dict) and not each["waits"] for each in given):
            with changing_papers(record):
                record.markings.remove(student_id=work.student_id, digest=work.digest)
                settle(record, paper_named(record, work.receipt), Judge.of(record))
