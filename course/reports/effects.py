"""Who would move if a release were reweighted, regraded or given other times. No mark changes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ...engine.arithmetic import Fraction
from ..marks import keys
from ..marks.assessment import Assessment, assess
from ..marks.issue import Marker, marked_cases
from ..marks.mark_changes import move_between
from ..marks.results import Change
from ..marks.step_marks import code_version
from ..people.roster import Student
from ..releases.record import Record
from ..releases.release import Release
from .class_marks import mark_of


@dataclass(frozen=True, slots=True)
class Effect:
    student: Student
    before: Fraction | None
    after: Fraction | None
    gain: Fraction  # as a share of the whole
    changes: list[Change] = field(default_factory=list)


def _effect(before: Assessment, after: Assessment) -> Effect:
    old, new = ((each.result.score or 0) / each.release.max_score for each in (before, after))
    return Effect(before.case.student, before.result.score, after.result.score, new - old)


def _moving(effects: list[Effect]) -> list[Effect]:
    """The greatest loss first."""
    moving = (each for each in effects if each.gain or (each.before is None) != (each.after is None))
    return sorted(moving, key=lambda each: float(each.gain))


def effects_of_weights(record: Record, students: Sequence[Student], revised: Release) -> list[Effect]:
    cases = marked_cases(record, students)
    return _moving([_effect(assess(record.release, case), assess(revised, case)) for case in cases])


def effects_of_times(record: Record, students: Sequence[Student], revised: Release) -> list[Effect]:
    """The cases are read twice, since each holds its student's own deadline."""
    pairs = zip(marked_cases(record, students), marked_cases(replace(record, release=revised), students))
    return _moving([_effect(assess(record.release, old), assess(revised, new)) for old, new in pairs])


def effects_of_regrade(record: Record, students: Sequence[Student], key: str | None) -> list[Effect]:
    """Compares with the marks as they stand, which may be newer than the last grading."""
    release = record.release.for_one_run()
    choices = keys.standing_choices(record.setting(keys.SETTING), release) | keys.read_choices(key, release)
    marker, effects = Marker(release, choices, code_version(release)), []
    for case in marked_cases(record, students):
        before, after = assess(release, case), assess(release, marker.issue(case, again=True).case)
        effects.append(_effect(before, after))
        if before.result.score != after.result.score:
            move = move_between(mark_of(before), mark_of(after), after.result.cause)
            effects[-1].changes.extend(move.changes if move else ())
    return _moving(effects)
