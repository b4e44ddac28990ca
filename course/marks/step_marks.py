"""A marking as it is stored: each step's verdict and share. It holds no points, so weights apply at once."""

import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json  # twice as quick as json.loads, and a page may read a whole class

from ...engine.arithmetic import Fraction
from ...grader.answer_file import AnswerFile
from ...support.phrases import from_stored, to_stored
from ...templates.notations.plain import plain_text
from ..releases.release import Release
from ..store.entries import Marking, Submission, now, pack
from .digest import digest
from .keys import MarkedItem
from .written.settlement import settled_digest, settled_in, with_settled, words_digest

StoredStep = dict[str, Any]  # as `check --json` gives it, with `score` and `max_score` as shares of the item

_MARKING_CODE = ("engine", "exercises", "grader", "generator/programs")

share = lru_cache(4096)(Fraction)  # a class has few different ones, and reading each takes a while


class Content(StrEnum):
    NO_STEPS = auto()  # no line names a step
    BLANK = auto()
    UNREADABLE = auto()
    ANSWERS = auto()


class Summary(NamedTuple):
    """All that a total needs of a marking."""

    content: Content
    shares: dict[str, Fraction | None]  # by item; None where its exercise is at fault
    faults: dict[str, str]
    keys: dict[str, str]  # "old" or "new", for the items where they differ
    problems: list[tuple[int, str]]  # lines of the file that could not be placed
    caveats: dict[str, str]  # by item, where the mark may be lower than the work deserves
    pending: dict[str, list[str]]  # by item, the steps that wait for a person
    written: dict[str, dict[str, list[str]]]  # by item and step, an answer's digest and its share of the item


def summary_of(marking: Marking) -> Summary:
    stored = from_json(marking.summary)
    shares = {name: text and share(text) for name, text in stored["shares"].items()}
    return Summary(
        Content(stored["content"]),
        shares,
        stored["faults"],
        stored["keys"],
        stored["problems"],
        from_stored(stored["caveats"]),
        stored.get("pending", {}),
        stored.get("written", {}),
    )


def not_run(marking: Marking) -> str | None:
    """Why a program in it has not been run, if one has not."""
    return from_stored(from_json(marking.summary).get("not_run")) if '"not_run"' in marking.summary else None


def steps_of(marking: Marking) -> dict[str, dict[str, Any]]:
    """By item, its `exercise` and its `steps`."""
    items = from_json(zlib.decompress(marking.packed_steps))
    for name, given in settled_in(marking).items():
        steps = items[name]["steps"]
        steps[:] = [
            with_settled(each, given[each["name"]]) if each["name"] in given else each for each in steps
        ]
    return items


def digest_in(marking: Marking) -> str:
    """What the class report needs."""
    text = zlib.decompress(marking.packed_traits).decode()
    return settled_digest(text, given) if (given := settled_in(marking)) else text


def as_marking(
    release: Release,
    submission: Submission,
    answered: AnswerFile,
    items: Mapping[str, MarkedItem | None],
    faults: Mapping[str, str],
    version: str,
) -> Marking:
    marked = [each for each in items.values() if each]
    steps = json.dumps({each.item.name: _stored_item(each, answered) for each in marked})
    write = plain_text(release.language)
    summary = {
        "content": _content(answered, marked, bool(faults)),
        "shares": {
            name: each and str(each.marked.score / each.marked.max_score) for name, each in items.items()
        },
        "faults": faults,
        "keys": {each.item.name: each.key_used for each in marked if each.key_used},
        "problems": [(each.line, write.text(each.message)) for each in answered.problems],
        "caveats": {each.item.name: to_stored(each.caveat) for each in marked if each.caveat},
        "steps": zlib.crc32(steps.encode()),  # so that equal summaries mean equal markings
    }
    if pending := _pending_steps(marked):
        summary["pending"] = pending
    if cause := next((each.not_run for each in marked if each.not_run), None):
        summary["not_run"] = to_stored(cause)
    if written := {each.item.name: found for each in marked if (found := _written_answers(each))}:
        summary["written"] = written
    return Marking(
        submission.student_id,
        submission.sheet,
        submission.digest,
        json.dumps(summary, separators=(",", ":")),
        version,
        pack(steps),
        pack(digest([each.item for each in marked], [each.marked for each in marked])),
        now(),
    )


def _pending_steps(marked: Sequence[MarkedItem]) -> dict[str, list[str]]:
    return {
        each.item.name: steps
        for each in marked
        if (steps := [step.name for step in each.marked.steps if step.verdict == "pending"])
    }


def _written_answers(each: MarkedItem) -> dict[str, list[str]]:
    return {
        step.name: [words_digest(step.typed), _share_text(step.max_score, each.item.rules.points)]
        for step in each.marked.steps
        if step.typed and each.marked.key.steps[step.position].kind.is_written
    }


def _stored_item(each: MarkedItem, answered: AnswerFile) -> dict[str, Any]:
    name, points = each.item.name, each.item.rules.points
    steps = [
        shown
        | {"score": _share_text(step.score, points), "max_score": _share_text(step.max_score, points)}
        | {"line": answered.lines.get((name, step.name))}
        for step, shown in zip(each.marked.steps, each.marked.as_json()["steps"])
    ]
    return {"exercise": each.item.key.exercise.id, "steps": steps}


def _share_text(part: Fraction, whole: Fraction) -> str:
    return _ratio_text(part.numerator * whole.denominator, part.denominator * whole.numerator)


@lru_cache(4096)
def _ratio_text(numerator: int, denominator: int) -> str:
    return str(Fraction(numerator, denominator))


def _content(answered: AnswerFile, marked: Sequence[MarkedItem], has_faults: bool) -> Content:
    if not any(answered.answers.values()):
        return Content.NO_STEPS
    if not any(any(steps.values()) for steps in answered.answers.values()):
        return Content.BLANK
    verdicts = {step.verdict for each in marked for step in each.marked.steps}
    return Content.ANSWERS if has_faults or verdicts - {"blank", "unreadable"} else Content.UNREADABLE


def code_version(release: Release) -> str:
    """A fingerprint of Stepmark's marking code, then one of the instructor's exercises and questions."""
    own = list(filter(None, map(release.library.own_folder, ("exercises", "questions"))))
    return f"{_own_version()} {_fingerprint(own)}" if own else _own_version()


@cache
def _own_version() -> str:
    root = Path(__file__).parents[2]
    return _fingerprint([root / name for name in _MARKING_CODE])


def _fingerprint(folders: list[Path]) -> str:
    files = sorted(file for folder in folders for end in ("py", "toml") for file in folder.rglob(f"*.{end}"))
    text = b"\0".join(file.read_bytes() for file in files).replace(b"\r\n", b"\n")
    return hashlib.sha256(text).hexdigest()[:10]
