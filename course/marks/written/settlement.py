"""Putting what people gave written answers into the stored step marks, each time that those are read."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from ....engine.arithmetic import Fraction
from ....grader.marking import verdict_by_score
from ...releases.rubrics import Part, Rubric
from ...store.entries import Marking
from ...store.written import WrittenMark
from ..digest import ItemDigest, read_digest

Settled = dict[str, dict[str, dict[str, Any]]]  # by item and step


def words_digest(text: str) -> str:
    """Equal for the same words, however their lines are broken."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:32]


def settled(marking: Marking, marks: Sequence[WrittenMark], rubrics: Mapping[Part, Rubric]) -> Marking:
    """The marking with the marks that people gave its written answers. The result is never stored.

    Only its summary differs, and `with_settled` completes the steps from that.
    """
    if not marks:
        return marking
    summary = from_json(marking.summary)
    for mark in marks:
        digest, worth = summary.get("written", {}).get(mark.item, {}).get(mark.step, (None, None))
        if (mark.sheet, mark.digest) != (marking.sheet, digest):
            continue
        rubric = rubrics[mark.item, mark.step]
        earned = rubric.earned(mark.lines)
        summary["shares"][mark.item] = str(Fraction(summary["shares"][mark.item]) + earned * Fraction(worth))
        summary["pending"][mark.item].remove(mark.step)
        comments = [each.text for each in rubric.comments if each.id in mark.comments]
        summary.setdefault("settled", {}).setdefault(mark.item, {})[mark.step] = {
            "earned": str(earned),
            "worth": worth,
            "lines": [[line.text, str(line.share), line.id in mark.lines] for line in rubric.lines],
            "comments": [*comments, mark.note] if mark.note else comments,
        }
    return replace(marking, summary=json.dumps(summary))


def settled_in(marking: Marking) -> Settled:
    return from_json(marking.summary).get("settled", {}) if '"settled"' in marking.summary else {}


def with_settled(step: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """The stored step with its written mark. Its scores and its lines' points are shares of the item."""
    earned, worth = Fraction(given["earned"]), Fraction(step["max_score"])
    rubric = [
        {"text": text, "points": str(Fraction(share) * worth), "given": is_given}
        for text, share, is_given in given["lines"]
    ]
    told = [*(line["text"] for line in rubric if line["given"]), *given["comments"]]
    return step | {
        "verdict": verdict_by_score(earned),
        "score": str(earned * worth),
        "feedback": " · ".join(told),
        "rubric": rubric,
        "comments": given["comments"],
    }


def settled_digest(text: str, given: Settled) -> str:
    """Adds the written marks to the class report's digest, which was stored without them."""
    return json.dumps([_settled_item(item, given.get(item.name, {})) for item in read_digest(text)])


def _settled_item(item: ItemDigest, given: dict[str, dict[str, Any]]) -> ItemDigest:
    score, misses = item.score, {miss.at: miss for miss in item.misses}
    for step, each in given.items():
        earned, at = Fraction(each["earned"]), item.steps.index(step)
        score += item.max_score * float(earned * Fraction(each["worth"]))
        misses[at] = misses[at]._replace(verdict=verdict_by_score(earned), share=float(earned))
    return item._replace(score=score, misses=[miss for miss in misses.values() if miss.verdict != "correct"])
