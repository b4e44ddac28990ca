"""Who moved since the last grading, on which step and why."""

import json
from collections.abc import Iterator
from typing import Any

from ...support.phrases import joined, phrase
from ...support.times import written_time
from ..store.entries import Mark
from .assessment import Assessment
from .results import Change, Move

Basis = dict[str, Any]

SAME = 1e-9
TOTAL = phrase("total")
_VERDICTS = {
    str(each): each
    for each in (
        phrase("correct"),
        phrase("carried"),
        phrase("partial"),
        phrase("wrong"),
        phrase("unreadable"),
        phrase("blank"),
        phrase("pending"),
    )
}
_CREDITS = {"full": phrase("dropped, with full credit"), "average": phrase("dropped, with average credit")}
_KEYS = {
    "old": phrase("marked by the old key"),
    "new": phrase("marked by the new key"),
    None: phrase("marked by the released key"),
}


def basis_of(assessed: Assessment) -> str:
    release, result, counting = assessed.release, assessed.result, assessed.submission
    if result.score is None:
        return "{}"
    zone = release.assignment.zone
    basis = {
        "work": counting and counting.digest,
        "label": counting and counting.label,
        "time": result.submitted_at and written_time(result.submitted_at, zone),
        "deadline": result.deadline and written_time(result.deadline, zone),
        "share_lost": float(assessed.share_lost),
        "penalty": float(result.penalty),
        "carried": release.assignment.carried,
        "overrides": {
            f"{each.item}/{each.step}": [float(each.score / each.out_of), each.reason]
            for each in result.overrides
        },
        "items": {
            item["item"]: {
                "score": item["score"],
                "worth": item["max_score"],
                "rule": release.credit.get(item["item"]),
                "key": item.get("key"),
                "steps": {step["name"]: [step["score"], step["verdict"]] for step in item["steps"]},
            }
            for item in assessed.item_details
        },
    }
    if written := release.assignment.written:
        basis["written"] = list(map("/".join, written))
    return json.dumps(basis, separators=(",", ":"))


def move_between(before: Mark | None, after: Mark, cause: str | None) -> Move | None:
    """None for a first mark, and for one that stands. `cause` is why there is no mark now."""
    if before is None or before == after:
        return None
    old, new = json.loads(before.basis), json.loads(after.basis)
    if before.status == after.status:
        changes = list(_changes(old, new, before, after)) if old and new else []
        if not changes and before.score == after.score:
            return None
        changes = changes or [Change(TOTAL, None, None, phrase("the items' weights changed"))]
    elif (before.status, after.status) == ("pending", "graded") and before.receipt == after.receipt:
        changes = [Change(TOTAL, None, None, phrase("no step waits for its mark any more"))]
    elif after.status == "graded":
        changes = [
            Change(
                TOTAL,
                None,
                None,
                phrase("@work now counts", work=new["label"])
                if new["label"]
                else phrase("marked by overrides"),
            )
        ]
    elif after.status == "missing" and before.status == "pending" and not before.receipt:
        changes = [Change(TOTAL, None, None, phrase("none of the papers is theirs"))]
    else:
        changes = [Change(TOTAL, None, None, cause or phrase("no submission or override counts any more"))]
    return Move(after.student_id, before.status, before.score, after.status, after.score, changes)


def _overridden(old: Basis, new: Basis, part: str) -> str | None:
    was, now = old["overrides"].get(part), new["overrides"].get(part)
    if now:
        return phrase("override: @reason", reason=now[1]) if not was or was[0] != now[0] else None
    return phrase("the override no longer applies") if was else None


def _changes(old: Basis, new: Basis, before: Mark, after: Mark) -> Iterator[Change]:
    for name in old["items"] | new["items"]:
        yield from _item_changes(old, new, name)
    if why := _overridden(old, new, "/"):
        yield Change(TOTAL, float(before.score or 0), float(after.score or 0), why)
    elif old["share_lost"] != new["share_lost"] and old["penalty"] != new["penalty"]:
        if old["time"] != new["time"]:
            why = (
                phrase("handed in on @time", time=new["time"])
                if new["time"]
                else phrase("the work that counts has no time")
            )
        elif old["deadline"] != new["deadline"]:
            why = (
                phrase("the deadline is now @deadline", deadline=new["deadline"])
                if new["deadline"]
                else phrase("there is no deadline now")
            )
        else:
            why = phrase("the rules for late work changed")
        yield Change(phrase("late penalty"), old["penalty"], new["penalty"], why)


def _item_changes(old: Basis, new: Basis, name: str) -> Iterator[Change]:
    was, now = old["items"].get(name), new["items"].get(name)
    if not was or not now:
        why = phrase("the item counts now") if now else phrase("the item no longer counts")
        yield Change(name, was and was["score"], now and now["score"], why)
        return
    why = _overridden(old, new, f"{name}/")
    if was["rule"] != now["rule"]:
        why = _CREDITS[now["rule"]] if now["rule"] else phrase("the item counts again")
    elif now["rule"] == "average":
        why = phrase("it follows the student's other items")
    elif was["worth"] != now["worth"]:
        weights = phrase("reweighted from @old to @new points", old=was["worth"], new=now["worth"])
        why = joined("; ", filter(None, [weights, why]))
    steps = list(_step_changes(old, new, name))
    if abs(was["score"] - now["score"]) > SAME and (why or not steps):
        by_hand = (
            phrase("@work now counts", work=new["label"]) if new["label"] else phrase("the overrides changed")
        )
        yield Change(name, was["score"], now["score"], why or by_hand)
    yield from steps


def _step_changes(old: Basis, new: Basis, name: str) -> Iterator[Change]:
    was, now = old["items"][name], new["items"][name]
    for step in () if f"{name}/" in new["overrides"] else now["steps"]:
        if step not in was["steps"]:
            continue
        (before, old_verdict), (after, verdict) = was["steps"][step], now["steps"][step]
        if abs(before / was["worth"] - after / now["worth"]) <= SAME:
            continue
        if old["work"] != new["work"]:
            cause = phrase("@work now counts", work=new["label"])
        elif f"{name}/{step}" in new.get("written", ()):
            cause = phrase("it was marked anew, or its rubric changed")
        elif was["key"] != now["key"]:
            cause = _KEYS[now["key"]]
        elif old["carried"] != new["carried"]:
            cause = phrase("a carried step now earns @carried", carried=f"{new['carried']:.0%}")
        else:
            cause = phrase("the marking code changed")
        why = (
            _overridden(old, new, f"{name}/{step}")
            or cause
            + " ("
            + joined(" → ", (_VERDICTS.get(each, each) for each in (old_verdict, verdict)))
            + ")"
        )
        yield Change(f"{name} {step}", before, after, why)
